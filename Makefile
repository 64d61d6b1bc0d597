UV := $(shell command -v uv || echo .uv/bin/uv)

.PHONY: run test

run: | $(UV)
	$(UV) run palace serve $(if $(PORT),--port $(PORT))

test: | $(UV)
	$(UV) run pytest

.uv/bin/uv:
	python3 -m venv .uv && .uv/bin/pip install --quiet uv
