from re import compile

import polars as pl
from playwright.sync_api import expect

from auctive import Project, read_table
from auctive.project import StoreError
from benchmarks.drivers.browser import Server

expect.set_options(timeout=60_000)


def shown(page):
    return int(page.get_attribute("#card[data-row]:not([data-row=''])", "data-row"))


def answer(page, key):
    row = shown(page)
    page.keyboard.press(key)
    return row


def saved(page):
    page.wait_for_selector("#saved.saved")


def test_from_a_file_through_an_undo_a_reload_and_a_restart_to_a_download(visit, orders, tmp_path):
    orders.write_csv(data := tmp_path / "orders.csv")
    large, given = orders["amount"] > 52, {}

    def label(page, n):
        for _ in range(n):
            row = answer(page, "y" if large[shown(page)] else "n")
            assert row not in given
            given[row] = "large" if large[row] else "small"
        return row

    with Server(data) as server:
        page = visit(server.address)
        page.wait_for_selector("#classes input:focus")
        page.keyboard.type("large")
        page.keyboard.press("Tab")
        page.keyboard.type("small\n")
        last = label(page, 15)
        page.keyboard.press("u")
        assert shown(page) == last
        del given[last]
        label(page, 11)
        saved(page)
        before = shown(page)
        page.reload()
        assert shown(page) == before
        expect(page.locator("#tally")).to_contain_text("25 of 200")
        server.process.kill()

    label(page, 1)
    expect(page.locator("#trouble")).to_contain_text("keeping 1 answer")
    expect(page.locator("#saved")).to_have_text("1 not saved")
    with Server(data) as again:
        assert again.address != server.address
        expect(page.locator("#trouble")).to_contain_text("out of date")
        tab = page.context.new_page()
        tab.goto(again.address)
        expect(tab.locator("#tally")).to_contain_text("26 of 200")
        tab.close()
        saved(page)
        label(page, 4)
        page.keyboard.press("p")
        expect(page.locator("#top li")).to_have_count(10)
        expect(page.locator("#importance span").first).to_have_text("amount")
        for kind in ("CSV", "Excel"):
            with page.expect_download() as download:
                page.get_by_label(f"Ranking as {kind}").press("Enter")
            download.value.save_as(file := tmp_path / download.value.suggested_filename)
            ranked = read_table(file).cast({"auctive_row": int, "amount": float})
            assert (
                dict(ranked.drop_nulls("auctive_label")["auctive_row", "auctive_label"].rows())
                == given
            )
            assert (ranked["amount"][:40] > 52).mean() > 0.9
    assert again.process.returncode == 0
    with Project(tmp_path / "orders.auctive") as project:
        assert len(given) == len(project.history(standing=True)) == 30
        assert project.progress()["reserved"] == 0


def test_two_browsers_label_different_rows_under_their_own_names(visit, serve):
    project, address = serve(host="127.0.0.2", positive="yes")
    pages = {name: visit(address) for name in ("left", "right")}
    for name, page in pages.items():
        page.locator("#name").fill(name)
        page.keyboard.press("Enter")
    said = [(answer(page, key), name) for key in "ynyn" for name, page in pages.items()]
    saved(pages["right"])
    pages["left"].keyboard.press("u")
    saved(pages["left"])
    assert len(dict(said)) == 8
    assert {e.row: e.who for e in project.history(standing=True)} == dict(said[:6] + said[7:])


def test_markup_stays_text_in_every_view(visit, serve):
    mark = "<img src=x onerror=alert(1)><b id=made>"
    data = pl.DataFrame(
        {
            "title": [f"{mark} title {i}" for i in range(30)],
            "abstract": [f"</p>{mark} some words on topic {i % 5} in {i}" for i in range(30)],
            mark: [f"{mark}{i % 2}" for i in range(30)],
        }
    )
    _, address = serve(data, positive=mark, classes=[mark, "no"], model="auto")
    page = visit(address, viewport={"width": 360, "height": 700})
    page.click("#who")
    page.locator("#name").fill(mark)
    page.keyboard.press("Enter")
    shown(page)
    page.keyboard.type(f"m{mark}\n")
    for key in "yn":
        answer(page, key)
    page.keyboard.type("/<img\n")
    expect(page.locator("#search-rows mark").first).to_have_text("<img")
    for view, part in {
        "label": "#card .prose",
        "history": "#history-rows q",
        "progress": "#top",
        "setup": "#columns",
    }.items():
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(part)).to_contain_text(mark)
        assert page.locator("#made, main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_notes_and_changes_need_only_the_keyboard(visit, serve):
    project, address = serve(positive="yes")
    page = visit(address)
    shown(page)
    page.keyboard.type("myes, unsure\n")
    skipped = answer(page, "s")
    page.keyboard.type("/a0123\n")
    page.wait_for_selector("#search-rows [data-row='123'] summary:focus")
    page.keyboard.type("yh")
    expect(page.locator("#history-rows li")).to_have_count(2)
    page.keyboard.type("jn")
    saved(page)
    assert [(e.row, e.label, e.note) for e in project.history()] == [
        (skipped, None, "yes, unsure"),
        (123, "yes", None),
        (123, "no", None),
    ]
    page.keyboard.press("l")
    page.reload()
    shown(page)
    page.keyboard.press("u")
    saved(page)
    assert project.labels == {123: "yes"}
    page.keyboard.type("uu")
    assert shown(page) == skipped
    expect(page.locator("#note")).to_have_value("yes, unsure")


def test_many_classes_to_the_last_row(visit, serve, orders):
    classes = [f"kind {letter}" for letter in "abcdefghijk"] + ["zebra"]
    project, address = serve(orders.head(4), classes=classes)
    page = visit(address)
    rows = [answer(page, "2"), answer(page, "0"), shown(page)]
    page.keyboard.type("cze\n")
    shown(page)
    for _ in range(3):
        page.keyboard.down("s")
    expect(page.locator("#card")).to_contain_text("That was the last row")
    assert project.labels == dict(zip(rows, ["kind b", "kind j", "zebra"], strict=True))


def test_a_held_key_answers_one_row(visit, serve):
    project, address = serve(positive="yes")
    page = visit(address)
    row = shown(page)
    for _ in range(3):
        page.keyboard.down("y")
    saved(page)
    assert project.labels == {row: "yes"}


def test_a_label_shows_as_saved_only_once_it_is_on_disk(visit, serve, monkeypatch):
    def fail(*_, **__):
        raise StoreError("The disk is full.")

    project, address = serve(positive="yes")
    page = visit(address)
    monkeypatch.setattr(project, "label", fail)
    row = answer(page, "y")
    expect(page.locator("#trouble")).to_contain_text("The disk is full. This browser is keeping 1")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    assert shown(page) != row
    expect(page.locator("#saved")).not_to_have_text("Saved")
    monkeypatch.undo()
    saved(page)
    assert project.labels == {row: "yes"}


def test_the_first_screen_takes_labels_from_a_column_and_the_chart_follows(visit, serve, orders):
    known = pl.when(pl.int_range(200) < 20).then((pl.col("amount") > 52).cast(int))
    project, address = serve(orders.with_columns(label=known), audit_share=1)
    page = visit(address)
    page.get_by_role("checkbox", name="region").uncheck()
    page.click("#start")
    for _ in range(14):
        answer(page, "y" if orders["amount"][shown(page)] > 52 else "n")
    page.keyboard.press("p")
    expect(page.locator("#chart svg")).to_have_attribute("aria-label", compile("At 34 labels: AUC"))
    assert project.classes == ["1", "0"]
    assert [project.columns[name] for name in ("region", "label")] == ["ignored", "ignored"]
