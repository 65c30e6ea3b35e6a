# Each target does all of its own set-up.
.PHONY: demo test quick soak lint setup build docs clean

RUN := scripts/in-workspace.sh
INSTALLED := .venv/.installed
colcon = mkdir -p $2 && $(RUN) colcon --log-base $2/log build $1 --build-base $2/build \
	--install-base $2/install > $2/colcon.log 2>&1 || { cat $2/colcon.log; exit 1; }

# With no bytecode, each test process and each node would compile PyTorch again. Where writing it
# beside the sources is switched off, it goes with the build.
ifdef PYTHONDONTWRITEBYTECODE
unexport PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX := $(CURDIR)/.build/pycache
endif

# The shell reads these from its environment, so that what a user typed stays text.
override INPUT := $(value INPUT)
override SENTENCE := $(value SENTENCE)
override CONFIG := $(value CONFIG)
export INPUT SENTENCE CONFIG

demo: build  # [INPUT=bag, photo, video or webcam number] [SENTENCE=...] [CONFIG=file.yaml]
	@$(RUN) python -m cape_ros.demo --input="$$INPUT" --sentence="$$SENTENCE" --config="$$CONFIG"

# ARGS='-p randomly' shuffles the tests and prints a seed. Add --randomly-seed=N to repeat an order.
# With CAPE_CACHE=FOLDER the networks are prepared for this CPU once, and not in each run.
test: build  # [ARGS=for pytest]
	@echo "Building the tests' own message packages" >&2
	@$(call colcon,--base-paths tests/ros/foreign_interfaces,.build/foreign)
	$(RUN) bash -c 'source .build/foreign/install/local_setup.bash && pytest "$$@"' - $(ARGS)

# Lint, types, and the tests that need no downloaded model and no running node.
quick: lint  # [ARGS=for pytest]
	.venv/bin/pytest --quick -q $(ARGS)

soak: build  # [MINUTES=60]
	$(RUN) python -m cape_ros.lab.soak --minutes=$(or $(MINUTES),60)

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml scripts/setup.sh scripts/find-python.sh requirements/lock.txt requirements/ros-wheels.txt
	scripts/setup.sh
	@touch $@

# The nodes run the installed copy, so this comes before anything that starts them.
build: setup
	@echo "Building the ROS package (the first time takes a minute)" >&2
	@$(call colcon,--paths .,.build)

docs: setup  # Rewrites what is generated from cape_model/config/.
	.venv/bin/python -m cape_model.lab.write_reference

clean:
	rm -rf .build demo_output
