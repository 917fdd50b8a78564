"""Draws the tqdm bars of one kind of training loop, which the first argument names."""

import sys
import time

from tqdm import tqdm


def slowly(items, **options):
    """Pauses for longer than tqdm's interval, so that every count is drawn."""
    for item in tqdm(items, **options):
        yield item
        time.sleep(0.11)


def plain():
    list(slowly(range(6)))


def no_total():
    list(slowly(iter(range(6)), total=float("inf")))


def scaled():
    with tqdm(total=2_000_000, unit="tok", unit_scale=True, desc="train") as bar:
        for _ in range(4):
            time.sleep(0.11)
            bar.update(12_500)


def epochs():
    with tqdm(total=3 << 20, unit="B", unit_scale=True, desc="weights.bin") as download:
        for _ in range(3):
            time.sleep(0.11)
            download.update(1 << 20)
    for epoch in range(1, 3):
        bar = tqdm(range(4), desc=f"Epoch {epoch}/2")
        for step in bar:
            time.sleep(0.11)
            bar.set_postfix(loss=float("nan") if epoch == 2 else 1 / (step + 1))
        list(slowly(range(3), desc="Validation"))


def nested():
    for _ in tqdm(range(3), desc="Epochs"):
        list(slowly(range(4), leave=False))


def nested_undescribed():
    for _ in tqdm(range(3)):
        list(slowly(range(4), leave=False))


def with_lines():
    list(slowly(range(9)))
    for step in slowly(range(1, 7)):
        if step % 2 == 0:
            tqdm.write(f"step {1000 + step} loss {1 / step:.3f}")


globals()[sys.argv[1]]()
