"""A loopback proxy that makes one Apache Kafka broker answer as an older or a managed one does."""

import socket
import socketserver
import struct
import threading
import time
from contextlib import contextmanager, suppress

from kafka.protocol.metadata import ApiVersionsResponse
from kafka.protocol.producer import (
    InitProducerIdRequest,
    InitProducerIdResponse,
    ProduceRequest,
    ProduceResponse,
)

INIT_PRODUCER_ID = InitProducerIdRequest.API_KEY
_METADATA, _FIND_COORDINATOR = 3, 10
_ATTRIBUTES = 22  # The byte of a record batch whose low three bits name its codec.


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, broker):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.broker = "127.0.0.1", int(broker.rpartition(":")[2])
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.versions = None
        """The oldest and newest version to offer of each request, by its key."""
        self.connections = []
        self.is_away = False
        self.producer_id_error = 0
        self.write_error = lambda codec: 0

    def go_away(self, seconds):
        """As a broker that restarts, but in less time than a real one can."""
        self.is_away = True
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        time.sleep(seconds)
        self.is_away = False

    def verify_request(self, request, client_address):
        self.connections.append(request)
        return not self.is_away

    def refusal(self, request):
        """The answer to a request that is not passed on."""
        key, version, correlation_id = struct.unpack_from(">hhi", request)
        answer = None
        if key == INIT_PRODUCER_ID and self.producer_id_error:
            answer = InitProducerIdResponse(
                error_code=self.producer_id_error, producer_id=-1, producer_epoch=-1
            )
        elif key == ProduceRequest.API_KEY:
            topics = ProduceRequest.decode(request, version, header=True).topic_data
            if error := self.write_error(topics[0].partition_data[0].records[_ATTRIBUTES] & 7):
                answer = ProduceResponse(responses=[_refused(topic, error) for topic in topics])
        return answer and _encoded(answer, version, correlation_id)

    def altered(self, request, answer):
        key, version, correlation_id = struct.unpack_from(">hhi", request)
        if key in (_METADATA, _FIND_COORDINATOR):
            ports = (self.broker[1], self.server_address[1])
            return answer.replace(*(b"127.0.0.1" + struct.pack(">i", port) for port in ports))
        if key == ApiVersionsResponse.API_KEY and self.versions:
            offer, known = ApiVersionsResponse.decode(answer, version, header=True), self.versions
            offer.api_keys = [each for each in offer.api_keys if each.api_key in known]
            for each in offer.api_keys:
                each.max_version = max(each.min_version, min(each.max_version, known[each.api_key][1]))
            return _encoded(ApiVersionsResponse(api_keys=offer.api_keys), version, correlation_id)
        return answer


def _refused(topic, error):
    kind = ProduceResponse.TopicProduceResponse
    partitions = [
        kind.PartitionProduceResponse(index=each.index, error_code=error, base_offset=-1)
        for each in topic.partition_data
    ]
    return kind(name=topic.name, topic_id=topic.topic_id, partition_responses=partitions)


def _encoded(answer, version, correlation_id):
    answer.API_VERSION = version
    answer.with_header(correlation_id=correlation_id)
    return bytes(answer.encode(header=True))


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with (
            suppress(OSError),
            socket.create_connection(self.server.broker, 120) as broker,
            broker.makefile("rb") as answers,
        ):
            while request := _frame(self.rfile):
                if not (answer := self.server.refusal(request)):
                    broker.sendall(struct.pack(">i", len(request)) + request)
                    if not (answer := _frame(answers)):
                        return
                    answer = self.server.altered(request, answer)
                self.wfile.write(struct.pack(">i", len(answer)) + answer)


def _frame(stream):
    return stream.read(int.from_bytes(stream.read(4)))


@contextmanager
def proxy_to(broker):
    with Proxy(broker) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
