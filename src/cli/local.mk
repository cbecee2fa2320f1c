bin_PROGRAMS = jupyter-cuda
jupyter_cuda_LDADD = $(kernel_libs)
jupyter_cuda_SOURCES = \
	src/cli/commands.h \
	src/cli/course.c \
	src/cli/install.c \
	src/cli/main.c \
	src/cli/notebook_commands.c \
	src/cli/trial.c \
	src/cli/trial.h

assignmentdir = $(supportdir)/assignment
assignment_DATA = notebooks/assignment/reductions.ipynb
