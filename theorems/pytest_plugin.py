"""``pytest -p theorems.pytest_plugin`` loads the plugin, where pytest does not do so itself."""

pytest_plugins = ["_noiseproof.pytest_plugin"]
