from benchmarks import speed


def test_every_work_is_timed_beside_its_loop(tiny_subtext, tiny_corpora, fp32, capsys):
    speed.main.__wrapped__(tiny_subtext, rows=2)
    table = [line.split("|")[1:-1] for line in capsys.readouterr().out.splitlines()[4:]]
    assert [work.strip() for work, *_ in table] == [what for what, _ in speed.WORK.values()]
    assert all(len(cells) == 4 for cells in table)
