# The hook uses the project's own environment, so it checks the same things as CI.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: python run lint
        language: python
        pass_filenames: false
        files: (\.py|^pyproject\.toml|^run)$
