/* Takes the installation of the nvcc4jupyter plugin out of a shell line or script. */
#ifndef SOURCE_CELL_PLUGIN_INSTALL_H
#define SOURCE_CELL_PLUGIN_INSTALL_H

/*
 * If it installs the plugin or a fork with pip, returns the script without that, to be freed, in
 * which everything else keeps its line. Otherwise NULL.
 */
char *plugin_install_remove(const char *script);

#endif
