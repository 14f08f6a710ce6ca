import msgspec
import pytest

from tests.support.routes import route_config, rule


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"encoding": "gbkk"}, "encoding"),
        ({"encoding": "base64"}, "encoding"),
        ({"id_field": "text.id"}, "text_field"),
        ({"text_field": "post..text"}, "text_field"),
        ({"keep_fields": ["city"]}, "redact = true"),
        ({"redact": True, "keep_fields": ["post"], "text_field": "post.text"}, "text_field"),
        ({"redact": True, "keep_fields": ["user", "user.city"]}, "keep_fields"),
        ({"redact": True, "redact_secret": "short"}, "redact_secret"),
        ({"alerts": [rule()]}, "`words`, `labels`"),
        ({"alerts": [rule(words=["a"], min_confidence=0.9)]}, "min_confidence"),
        ({"alerts": [rule(labels=["a"], except_words=["b"])]}, "except_words"),
        ({"alerts": [rule(labels=["a"], skip_denied=True)]}, "skip_denied"),
        ({"mentions": {"us": {"except_words": ["a"]}}}, "words"),
        ({"alerts": [rule(words=["a"])] * 2}, "two alerts"),
    ],
)
def test_a_mistake_names_its_key(settings, named):
    with pytest.raises(msgspec.ValidationError, match=named):
        route_config(**settings)


def test_the_secret_is_never_printed():
    assert "s3cret" not in repr(route_config(redact=True, redact_secret="s3cret" * 3))
