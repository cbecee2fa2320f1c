# Only copied, so that installing needs no Python. A wheel has it in site-packages instead.
extensiondir = $(supportdir)/python/jupyter_cuda
dist_extension_DATA = \
	python/jupyter_cuda/__init__.py \
	python/jupyter_cuda/commands.py \
	python/jupyter_cuda/event_file.py \
	python/jupyter_cuda/extension.py \
	python/jupyter_cuda/kernel.py \
	python/jupyter_cuda/py.typed \
	python/jupyter_cuda/relay.py
