# Each target does all of its own set-up.
.PHONY: demo test lint setup build docs clean

RUN := scripts/in-workspace.sh
INSTALLED := .venv/.installed

# The shell reads these from its environment, so that what a user typed stays text.
override INPUT := $(value INPUT)
override SENTENCE := $(value SENTENCE)
override CONFIG := $(value CONFIG)
export INPUT SENTENCE CONFIG

demo: build  # [INPUT=bag, photo, video or webcam number] [SENTENCE=...] [CONFIG=file.yaml]
	@$(RUN) python -m cape_ros.demo --input="$$INPUT" --sentence="$$SENTENCE" --config="$$CONFIG"

test: build  # [ARGS=for pytest]
	$(RUN) pytest $(ARGS)

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml scripts/setup.sh requirements/lock.txt requirements/ros-wheels.txt
	scripts/setup.sh
	@touch $@

# The nodes run the installed copy, so this comes before anything that starts them.
build: setup
	@mkdir -p .build
	@echo "Building the ROS package (the first time takes a minute)" >&2
	@$(RUN) colcon --log-base .build/log build --paths . \
		--build-base .build/build --install-base .build/install \
		> .build/colcon.log 2>&1 || { cat .build/colcon.log; exit 1; }

docs: setup  # Rewrites what is generated from cape_model/config.py.
	.venv/bin/python scripts/write_reference.py

clean:
	rm -rf .build demo_output
