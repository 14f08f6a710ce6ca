import pytest

from tests.support.apache_kafka import free_ports
from tingfeng.errors import TingfengError
from tingfeng.worker.clients import client_for
from tingfeng.worker.config.loading import load_config

ROUTE = '\n[[routes]]\nname = "r"\ninput = ["in"]\noutput = "out"\nmodel = "starter:sentiment"\n'


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (tmp_path / "config.toml").write_text(text, "utf-8")
        return load_config(tmp_path / "config.toml")

    return from_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[kafka]\nclient = "sarama"' + ROUTE, "`kafka.client` must be one of: confluent, kafka-python"),
        (
            '[kafka]\ngruop = "x"' + ROUTE,
            "unknown key `kafka.gruop` (did you mean `group`?); choose from: boot",
        ),
        ("[kafka.tls]\nca = 1" + ROUTE, "choose from: ca_file"),
        ('[kafka.tls]\nca_file = "absent.pem"' + ROUTE, "`ca_file` names absent.pem"),
        ('[kafka.sasl]\nmechanism = "PLAIN"\nusername = "u"' + ROUTE, "`kafka.sasl.password` is missing"),
        ('[http]\nlisten = "everywhere"' + ROUTE, "a host and a port"),
        (ROUTE + 'format = "avro"', "`routes[0].format` must be one of: json, text"),
        (ROUTE + '[[routes.alerts]]\nword = "x"', "unknown key `routes[0].alerts[0].word`"),
        (ROUTE + 'mentions = {us = "x"}', "`routes[0].mentions"),
        (ROUTE.replace('["in"]', '"in"'), "`routes[0].input`: Expected `array`"),
        (ROUTE + ROUTE, "two routes are named 'r'"),
        (
            '[kafka]\ngroup = "${TINGFENG_UNSET}"' + ROUTE,
            "`kafka.group` needs the environment variable TINGFENG_UNSET",
        ),
        ('[kafka]\ngroup = "${file:absent}"' + ROUTE, "`kafka.group` needs the text file absent"),
        ("", "`routes` is missing"),
        ("[kafka", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_key(load, text, words):
    with pytest.raises(TingfengError) as refusal:
        load(text)
    assert words in str(refusal.value)


def test_values_come_from_the_environment_and_stay_values(load, monkeypatch):
    monkeypatch.setenv("SECRET", '"\nclient = ${HOME}')
    monkeypatch.setenv("SECONDS_TO_WAIT", "7")
    kafka = load(
        '\ufeff[kafka]\ntimeout_seconds = "${SECONDS_TO_WAIT}"\ngroup = "${TINGFENG_UNSET:-a}-$${b}"\n'
        '[kafka.sasl]\nmechanism = "PLAIN"\nusername = "u"\npassword = "${SECRET}"' + ROUTE
    ).kafka
    assert (kafka.timeout_seconds, kafka.group, kafka.sasl.password) == (7, "a-${b}", '"\nclient = ${HOME}')
    assert "HOME" not in repr(kafka) + repr(kafka.sasl)


@pytest.mark.parametrize(
    ("client", "option", "words"),
    [
        ("confluent", "acks = 1", "delivery promise"),
        ("confluent", "enable.auto.commit = true", "delivery promise"),
        ("confluent", '"topic.auto.offset.reset" = "latest"', "delivery promise"),
        ("confluent", '"group.id" = "x"', "use `kafka.group`"),
        ("confluent", '"lingr.ms" = 1', "lingr.ms"),
        ("confluent", '"message.max.bytes" = "large"', "message.max.bytes"),
        ("kafka-python", "enable_auto_commit = true", "delivery promise"),
        ("kafka-python", 'isolation_level = "read_uncommitted"', "delivery promise"),
        ("kafka-python", '"linger.ms" = 1', "the nearest are: linger_ms"),
        ("kafka-python", 'linger_ms = "soon"', "`kafka.options.linger_ms`: Expected `int`"),
    ],
)
def test_unsafe_and_unknown_options_are_refused_before_connecting(load, client, option, words):
    address = f'bootstrap_servers = "127.0.0.1:{free_ports(1)[0]}"'
    kafka = load(f'[kafka]\n{address}\nclient = "{client}"\n[kafka.options]\n{option}' + ROUTE).kafka
    with pytest.raises(TingfengError) as refusal:
        client_for(kafka).open_cluster(kafka)
    assert words in str(refusal.value)


def test_routes_may_chain_but_not_circle(load):
    onward = ROUTE.replace('"r"', '"s"').replace('"out"', '"last"').replace('["in"]', '["out"]')
    load(ROUTE + onward).refuse_feedback()
    with pytest.raises(TingfengError, match="feeds its own input"):
        load(ROUTE + onward.replace('"last"', '"in"')).refuse_feedback()
