AC_PREREQ([2.69])
AC_INIT([jupyter-cuda], [0.1.0])
AC_CONFIG_SRCDIR([src/base/loop.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

PKG_CHECK_MODULES([ZMQ], [libzmq >= 4.2])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.10])
PKG_CHECK_MODULES([CRYPTO], [libcrypto >= 1.1.1])
PKG_CHECK_MODULES([PNG], [libpng >= 1.6.22])
PKG_CHECK_MODULES([JPEG], [libjpeg], [AC_DEFINE([HAVE_LIBJPEG])],
                  [AC_MSG_NOTICE([without libjpeg, nb_load reads no JPEG])])
PKG_CHECK_MODULES([EXIF], [libexif], [AC_DEFINE([HAVE_LIBEXIF])],
                  [AC_MSG_NOTICE([without libexif, nb_load turns no photo upright])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_NOTICE([make check needs cmocka])])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([log10], [m])

# Jupyter sends CurveZMQ keys only to a kernel that says it can use them.
AC_CACHE_CHECK([whether libzmq has CurveZMQ], [jc_cv_curve], [
  saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
  CFLAGS="$CFLAGS $ZMQ_CFLAGS" LIBS="$ZMQ_LIBS $LIBS"
  AC_RUN_IFELSE([AC_LANG_PROGRAM([[#include <zmq.h>]], [[return !zmq_has("curve");]])],
                [jc_cv_curve=yes], [jc_cv_curve=no], [jc_cv_curve=no])
  CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS])
AS_IF([test "x$jc_cv_curve" = xyes], [AC_SUBST([ENCRYPTION], ['"curve"'])])

# With the usual layout the kernelspec finds the program from its own folder, so the tree can move.
AS_IF([test "x$bindir:$exec_prefix" = 'x${exec_prefix}/bin:NONE'],
      [KERNELSPEC_PROGRAM='{resource_dir}/../../../../bin/jupyter-cuda'],
      [KERNELSPEC_PROGRAM='$(bindir)/jupyter-cuda'])
AC_SUBST([KERNELSPEC_PROGRAM])

AC_ARG_VAR([PYTHON], [the Python that runs the black-box tests of make check])
: "${PYTHON:=python3}"

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "x$enable_sanitizers" = xyes],
      [AC_SUBST([SANITIZERS], ["-fsanitize=address,undefined -fno-sanitize-recover=all"])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
