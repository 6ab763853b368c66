from contextlib import ExitStack
from shutil import which
from threading import Thread

import numpy as np
import polars as pl
import pytest
import uvicorn

from auctive import Project
from auctive.project.desk import Desk
from auctive.web.api import make_app
from auctive.web.guard import Access
from auctive.web.server import listen
from benchmarks.drivers.browser import chromium


@pytest.fixture(scope="session")
def orders():
    """Invented orders. The large ones are to be found."""
    rng, n = np.random.default_rng(0), 200
    return pl.DataFrame(
        {
            "order": [f"A{row:04d}" for row in range(n)],
            "amount": rng.normal(50, 10, n).round(2),
            "region": rng.choice(["north", "south", "east"], n),
        }
    )


@pytest.fixture
def serve(tmp_path, orders):
    """Serves a project with a quick model from this process. It gives the project and address."""
    with ExitStack() as stack:

        def serve(data=orders, host="127.0.0.1", **options):
            options = {"model": "naive-bayes", "strategy": "closest"} | options
            project = stack.enter_context(Project.create(tmp_path / "p.auctive", data, **options))
            access = Access(host, "the-token", "the-ticket")
            app = make_app(stack.enter_context(Desk(project)), access, "first")
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
            listener = listen(host, 0, "")
            port, thread = listener.getsockname()[1], Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return project, f"http://{host}:{port}/?token={access.token}"

        yield serve


@pytest.fixture(scope="module")
def browser(absent):
    if not which("chromium"):
        absent("chromium is not on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, serve):
    """Opens an address in a browser of its own. No script may fail, or reach for another host."""
    contexts, faults = [], []

    def visit(address, **options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(90_000)
        home = address.partition("?")[0]
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: home in sent.url or faults.append(sent.url))
        page = context.new_page()
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
