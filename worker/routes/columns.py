from tingfeng.columnar import attempt, true_rows

__all__ = ["attempt", "true_rows"]
