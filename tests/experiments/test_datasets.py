from auctive.experiments.datasets import Dataset


def test_auctives_own_columns_and_copies_of_the_label_are_not_features(tmp_path):
    path = tmp_path / "ranked.csv"
    rows = [f"{i * 7 % 11},{i % 2 if i < 9 else ''},{i % 2},{i % 2 / 2},{i}" for i in range(30)]
    path.write_text("\n".join(["size,seen,auctive_label,auctive_score,auctive_row", *rows]))
    dataset = Dataset.read(path)
    assert dataset.label_column == "auctive_label"
    assert [column.name for column in dataset.table.schema.columns] == ["size"]
