// Stands in for the keyword recogniser of Microsoft's Speech SDK, whose tables only Azure can make.
// A table here is the keyword's text, a zero byte, and the last samples of its sound.
// Each call fails on a handle of the wrong sort, and a recognition fails if the last was not released.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FORMAT = 101, STREAM, INPUT, RECOGNISER, MODEL, WAIT, RESULT };
enum { LENGTH = 4000, RECOGNISED_KEYWORD = 11 };
typedef uintptr_t Handle, Status;

static char keyword[64];
static float wanted[LENGTH], heard[2 * LENGTH];
static int position, unreleased, is_heard;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static Status give(int is_right, Handle *out, Handle handle) {
    *out = handle;
    return !is_right;
}

Status audio_stream_format_create_from_waveformat_pcm(Handle *out, uint32_t rate, uint8_t bits, uint8_t channels) {
    return give(rate == 16000 && bits == 16 && channels == 1, out, FORMAT);
}

Status audio_stream_create_push_audio_input_stream(Handle *out, Handle format) {
    return give(format == FORMAT, out, STREAM);
}

Status audio_config_create_audio_input_from_stream(Handle *out, Handle stream) {
    return give(stream == STREAM, out, INPUT);
}

Status recognizer_create_keyword_recognizer_from_audio_config(Handle *out, Handle input) {
    return give(input == INPUT, out, RECOGNISER);
}

Status keyword_recognition_model_create_from_file(const char *path, Handle *out) {
    char table[sizeof keyword + 2 * LENGTH] = {0};
    int16_t samples[LENGTH];
    FILE *file = fopen(path, "rb");
    if (!file) return 1;
    size_t size = fread(table, 1, sizeof table, file), text = strnlen(table, sizeof keyword - 1);
    fclose(file);
    memcpy(keyword, table, text);
    memcpy(samples, table + text + 1, sizeof samples);
    for (int at = 0; at < LENGTH; at++) wanted[at] = samples[at];
    return give(size == text + 1 + sizeof samples, out, MODEL);
}

static int is_keyword(const float *sound) {
    float both = 0, own = 0, its = 0;
    for (int at = 0; at < LENGTH; at++) {
        both += sound[at] * wanted[at];
        own += sound[at] * sound[at];
        its += wanted[at] * wanted[at];
    }
    return both > 0 && (double)both * both > 0.9 * own * its;
}

Status push_audio_input_stream_write(Handle stream, const uint8_t *pcm, uint32_t size) {
    int found = 0;
    for (uint32_t at = 0; at + 1 < size; at += 2) {
        // Kept twice, so that the last LENGTH samples always lie in a row.
        heard[position] = heard[position + LENGTH] = (int16_t)(pcm[at] | pcm[at + 1] << 8);
        position = (position + 1) % LENGTH;
        if (is_keyword(heard + position)) {
            found = 1;
            memset(heard, 0, sizeof heard);
        }
    }
    pthread_mutex_lock(&lock);
    is_heard |= found;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
    return stream != STREAM;
}

Status recognizer_recognize_keyword_once_async(Handle recogniser, Handle model, Handle *out) {
    return give(recogniser == RECOGNISER && model == MODEL && unreleased++ == 0, out, WAIT);
}

Status recognizer_recognize_keyword_once_async_wait_for(Handle wait, uint32_t milliseconds, Handle *out) {
    pthread_mutex_lock(&lock);
    while (!is_heard) pthread_cond_wait(&changed, &lock);
    is_heard = 0;
    pthread_mutex_unlock(&lock);
    unreleased++;
    return give(wait == WAIT && milliseconds == UINT32_MAX, out, RESULT);
}

Status result_get_reason(Handle result, uint32_t *reason) {
    *reason = RECOGNISED_KEYWORD;
    return result != RESULT;
}

Status result_get_text(Handle result, char *text, uint32_t size) {
    snprintf(text, size, "%s", keyword);
    return result != RESULT;
}

Status recognizer_result_handle_release(Handle result) {
    unreleased--;
    return result != RESULT;
}

Status recognizer_async_handle_release(Handle wait) {
    unreleased--;
    return wait != WAIT;
}
