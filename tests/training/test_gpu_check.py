from benchmarks import gpu_check


def test_the_gpu_check_runs_at_a_tiny_shape(capsys, fp32):
    gpu_check.main(shape="tiny", dialogues=3)
    rows = [line.split("|")[1:-1] for line in capsys.readouterr().out.splitlines()[4:]]
    cells = {(method.strip(), layout.strip()): rest for method, layout, *rest in rows}
    for method in ("lora", "qlora"):
        packed, per_turn = cells[method, "packed"], cells[method, "per turn"]
        assert int(packed[0]) < 0.75 * int(per_turn[0])
        assert float(packed[-1]) < 1e-4
