"""`tingfeng`, broken on purpose: its producer keeps its handle on a broker that has left."""

from tingfeng.cli import main
from tingfeng.worker.clients.confluent.broker_watch import BrokerWatch

if __name__ == "__main__":
    BrokerWatch._watch = lambda self, producer, topic: None
    main()
