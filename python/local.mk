# Only copied, so that installing needs no Python. Python cells use this copy, whichever Python
# runs them. A wheel has another in site-packages.
extensiondir = $(supportdir)/python/jupyter_cuda
dist_extension_DATA = \
	python/jupyter_cuda/__init__.py \
	python/jupyter_cuda/arrays.py \
	python/jupyter_cuda/builds.py \
	python/jupyter_cuda/c_types.py \
	python/jupyter_cuda/commands.py \
	python/jupyter_cuda/declarations.py \
	python/jupyter_cuda/driver.py \
	python/jupyter_cuda/errors.py \
	python/jupyter_cuda/event_file.py \
	python/jupyter_cuda/extension.py \
	python/jupyter_cuda/faults.py \
	python/jupyter_cuda/functions.py \
	python/jupyter_cuda/grammar.py \
	python/jupyter_cuda/guest.py \
	python/jupyter_cuda/in_process.py \
	python/jupyter_cuda/kernel.py \
	python/jupyter_cuda/library.py \
	python/jupyter_cuda/link.py \
	python/jupyter_cuda/measuring.py \
	python/jupyter_cuda/memory_file.py \
	python/jupyter_cuda/papermill_plugin.py \
	python/jupyter_cuda/parameters.py \
	python/jupyter_cuda/printing.py \
	python/jupyter_cuda/py.typed \
	python/jupyter_cuda/relay.py \
	python/jupyter_cuda/session.py \
	python/jupyter_cuda/shortcuts.py \
	python/jupyter_cuda/signature.py \
	python/jupyter_cuda/worker.py
