"""How often bystanders are taken for pointers, and absent objects are called resolved.

python scripts/measure_false_answers.py COCO.json
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from cape_model import Config, GestureEstimator, Resolver, Status, read_image
from cape_model.core.images import size_of
from cape_model.datasets.coco import read_coco
from cape_model.datasets.gestures import fitted_shapes
from cape_model.datasets.synth import synthesise

QUESTIONS = 4


def main(annotations: Path, resolver: Resolver) -> None:
    """Ask each photo for classes that other photos of the set hold, and that it does not."""
    photos, random, estimator = read_coco(annotations), np.random.default_rng(1), GestureEstimator()
    classes = {name for photo in photos for name, _ in photo.objects} - {"person"}
    shapes, hits, tries = fitted_shapes(random), Counter[str](), Counter[str]()

    def count(what: str, happened: bool) -> None:
        hits[what] += happened
        tries[what] += 1

    for photo in photos:
        image, present = read_image(photo.path), {name for name, _ in photo.objects}
        if "person" in present:
            count("Photos of people in which someone points", estimator.estimate(image) is not None)
        rows = synthesise(
            photo, size_of(image), shapes, random, Counter(), areas=(0.002, 0.25), per_object=1
        )
        moved = next((row.gesture for row in rows), None)
        for name in random.choice(sorted(classes - present), QUESTIONS, replace=False):
            for how, gesture in {
                "by words alone": None,
                **({"pointing at another object": moved} if moved else {}),
            }.items():
                answer = resolver.resolve(image, f"bring me that {name}", gesture)
                count(f"Absent class resolved, {how}", answer.status == Status.RESOLVED)
    for what, total in sorted(tries.items()):
        print(f"{what}: {hits[what]} of {total} ({hits[what] / total:.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Resolver(Config()))
