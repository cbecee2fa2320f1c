dist_man1_MANS = docs/jupyter-cuda.1
