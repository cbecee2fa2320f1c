/* Has libjpeg turn a JPEG into grey or RGB, and fails where it would paint over damage. */
#include "helpers/load/jpeg_file.h"

#ifdef HAVE_LIBJPEG

#include "helpers/load/orientation.h"

#include <jpeglib.h>
#include <setjmp.h>

/* It needs the settings that jpeglib.h has read. */
#include <jerror.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, LONGEST_MARKER = 0xffff };

struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf failure;
    struct error *err;
};

static void fail(j_common_ptr jpeg)
{
    struct decoder *decoder = jpeg->client_data;
    int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];

    jpeg->err->format_message(jpeg, message);
    if (code == JWRN_JPEG_EOF)
        error_set(decoder->err, "the JPEG is cut short");
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        error_set(decoder->err, "libjpeg does not read this kind of JPEG (%s)", message);
    else
        error_set(decoder->err, "the JPEG is damaged (%s)", message);
    longjmp(decoder->failure, 1);
}

/* Cameras and editors bend the headers' rules in these ways, and the pixels are whole. */
static bool is_harmless(const struct decoder *decoder)
{
    int code = decoder->errors.msg_code;

    return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
           (code == JWRN_EXTRANEOUS_DATA && decoder->jpeg.input_scan_number == 0);
}

static void fail_on_warning(j_common_ptr jpeg, int level)
{
    if (level < 0 && !is_harmless(jpeg->client_data))
        fail(jpeg);
}

static int find_orientation(const struct jpeg_decompress_struct *jpeg)
{
    int orientation = 0;

    for (jpeg_saved_marker_ptr each = jpeg->marker_list; each && !orientation; each = each->next)
        orientation = orientation_from_exif(each->data, each->data_length);
    return orientation;
}

/* libjpeg stops at CMYK. Such files follow Adobe's, in which 255 means no ink. */
static void turn_inks_to_rgb(struct array *image)
{
    size_t pixels = image->shape[0] * image->shape[1];

    for (size_t i = 0; i < pixels; i++) {
        unsigned black = image->bytes[4 * i + 3];

        for (size_t channel = 0; channel < 3; channel++)
            image->bytes[3 * i + channel] = (image->bytes[4 * i + channel] * black + 127) / 255;
    }
    image->shape[2] = 3;
}

static bool decode(struct jpeg_decompress_struct *jpeg, FILE *file, struct array *image,
                   struct error *err)
{
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, file);
    jpeg_save_markers(jpeg, EXIF_MARKER, LONGEST_MARKER);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return error_set(err, "the JPEG's %d channels are neither grey nor colours",
                         jpeg->num_components);

    int orientation = find_orientation(jpeg);
    *image = array_of_image(jpeg->image_width, jpeg->image_height, (size_t)jpeg->num_components, 1);
    if (!array_allocate(image, err))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image->bytes + jpeg->output_scanline * image->shape[1] * image->shape[2];

        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    if (jpeg->out_color_space == JCS_CMYK)
        turn_inks_to_rgb(image);
    orientation_turn_upright(image, orientation);
    return true;
}

static bool try_to_decode(struct decoder *decoder, FILE *file, struct array *image)
{
    if (setjmp(decoder->failure))
        return false;
    return decode(&decoder->jpeg, file, image, decoder->err);
}

bool jpeg_file_read(FILE *file, struct array *image, struct error *err)
{
    struct decoder decoder = {.err = err};

    decoder.jpeg.client_data = &decoder;
    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = fail;
    decoder.errors.emit_message = fail_on_warning;

    bool ok = try_to_decode(&decoder, file, image);
    jpeg_destroy_decompress(&decoder.jpeg);
    return ok;
}

#else

bool jpeg_file_read(FILE *file, struct array *image, struct error *err)
{
    (void)file;
    (void)image;
    return error_set(err, "it is a JPEG, and jupyter-cuda was built without libjpeg. Install "
                          "libjpeg-dev and libexif-dev and build it again, or use a PNG");
}

#endif
