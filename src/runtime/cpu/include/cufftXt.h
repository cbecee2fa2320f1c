/* Many programs include this and use only the plain API. Its own calls are refused by name. */
#include "cufft.h"
