from tingfeng.worker.tools.published import recent_messages, results_in

__all__ = ["recent_messages", "results_in"]
