from pathlib import Path

from tests.support.routes import Published, batch_of
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.routes.route import Route

DEPLOY = Path(__file__).parents[2] / "deploy"


def routes_of(name):
    metrics = Metrics()
    return [Route(config, metrics) for config in load_config(DEPLOY / name).routes]


def publish(route, *records):
    return Published(route.process(batch_of(*records)))


def test_the_hotline_example(monkeypatch):
    monkeypatch.setenv("TINGFENG_REDACT_SECRET", "0123456789abcdef")
    intent, sentiment, live = routes_of("hotline.toml")
    call = "客服：很高兴为您服务\n客户：家里宽带断了，宽带一直连不上，太差了"
    assert intent.config.input == sentiment.config.input
    assert b'"label":"broadband"' in publish(intent, call).records("calls.intent")[0][1]
    assert b'"label":"negative"' in publish(sentiment, call).records("calls.sentiment")[0][1]
    assert len(publish(live, "如需投诉请按一", "再不解决我就投诉").records("calls.alerts")) == 1
    assert len(publish(live, "我想取消协议", "我要打一二三一五", "我去找消协").records("calls.alerts")) == 2


def test_the_brand_monitoring_example():
    [posts] = routes_of("brand-monitoring.toml")
    published = publish(posts, "联通的路由器起火了")
    assert b'"mentions":["china_unicom"]' in published.records("posts.labelled")[0][1]
    assert b'"rule":"safety"' in published.records("posts.alerts")[0][1]
    harmless = publish(posts, "没收到关联通知，太差了，非常失望，我想取消协议", "一起火锅，好吃到爆炸")
    assert not harmless.records("posts.alerts")
    assert b'"mentions":[]' in harmless.records("posts.labelled")[0][1]
