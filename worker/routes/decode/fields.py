from tingfeng.decoding.fields import NULL

__all__ = ["NULL"]
