import logging

import pytest
from typer.testing import CliRunner

from tests.support.pipeline import Pipeline
from tests.support.shared_kafka import shared_kafka
from tingfeng.cli import app


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    return shared_kafka(tmp_path_factory)


@pytest.fixture(params=["confluent", "kafka-python"])
def client(request):
    return request.param


@pytest.fixture
def delivery():
    """Tests that hold for both modes parametrize this."""
    return "at-least-once"


@pytest.fixture
def pipeline(kafka, client, delivery, tmp_path, caplog):
    caplog.set_level(logging.INFO, "tingfeng")
    made = Pipeline(kafka.address, kafka.admin, tmp_path, client, delivery)
    yield made
    made.close()


@pytest.fixture
def tingfeng(pipeline):
    """Runs a command on the pipeline's config."""

    def run(command, *options):
        arguments = [*command.split(), str(pipeline.config()), *map(str, options)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": "200"})

    return run
