# Jupyter reads the first copy; `jupyter-cuda install` makes further ones from the second.
logos = kernelspec/logo-svg.svg kernelspec/logo-64x64.png kernelspec/logo-32x32.png
kernelspecdir = $(prefix)/share/jupyter/kernels/cuda-c
kernelspec_DATA = kernelspec/kernel.json $(logos)
originalspecdir = $(supportdir)/kernelspec
originalspec_DATA = $(kernelspec_DATA)

kernelspec/kernel.json: kernelspec/kernel.json.in Makefile
	$(AM_V_GEN)$(MKDIR_P) kernelspec && $(SED) -e 's|@PROGRAM[@]|$(KERNELSPEC_PROGRAM)|' \
	  -e 's|@ENCRYPTION[@]|$(ENCRYPTION)|' $(srcdir)/kernelspec/kernel.json.in >$@

CLEANFILES += kernelspec/kernel.json
EXTRA_DIST += $(logos) kernelspec/kernel.json.in
