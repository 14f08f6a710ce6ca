"""`tingfeng`, broken on purpose: it commits before the broker acknowledges. The fault run must catch it."""

from tingfeng.cli import main
from tingfeng.worker.delivery.guarantees import AtLeastOnce

careful_publish = AtLeastOnce.publish


def hasty_publish(self, parcel):
    self._consumer.commit(self._commits(parcel.offsets), wait=True)
    careful_publish(self, parcel)


if __name__ == "__main__":
    AtLeastOnce.publish = hasty_publish
    AtLeastOnce.advance = lambda self, *, idle: idle and self._await_acknowledgement()
    main()
