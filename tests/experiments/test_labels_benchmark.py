from benchmarks import labels


def test_the_yardstick_prints_its_tables_and_keeps_its_runs(shared, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(labels, "STORE", tmp_path)
    methods = {"models": ("naive-bayes",), "strategies": ("closest",), "peers": ("rbf-svm-margin",)}
    labels.main(seeds=1, half="confirmation", tables=("sonar",), jobs=1, **methods)
    shown = capsys.readouterr().out
    for row in (
        "| naive-bayes, closest | 0.",
        "| RBF SVM, margin (best peer) | 0.",
        "| sonar | 0.",
    ):
        assert row in shown
    assert len(list((tmp_path / "labels").iterdir())) == 2
