from tests.grading.builders import make_notebook


def test_ids_in_any_script_give_distinct_file_names(grade_directory, tmp_path):
    safe_ids = ["王伟", "李娜", "иван", "राम"]
    unsafe_ids = ["a.b", "a/b", "𠮷" * 100]
    files = {
        f"{index}.ipynb": make_notebook(student)
        for index, student in enumerate(safe_ids + unsafe_ids)
    }

    paths = grade_directory(files)["feedback"].tolist()

    assert paths[:4] == [f"feedback/targeting-{student}.html" for student in safe_ids]
    assert not any(path.endswith("-2.html") for path in paths)
    assert len(list((tmp_path / "grades" / "feedback").iterdir())) == len(files)
