/* Stands in for the header of this name in NVIDIA's samples: a stopwatch, read in milliseconds. */
#if __has_include_next(<helper_timer.h>)
#include_next <helper_timer.h>
#elif !defined(COMMON_HELPER_TIMER_H_)
#define COMMON_HELPER_TIMER_H_

#include <sys/time.h>
#include <time.h>

class StopWatchInterface
{
public:
    void start()
    {
        started = now();
        is_running = true;
    }

    void stop()
    {
        if (!is_running)
            return;
        total += now() - started;
        laps++;
        is_running = false;
    }

    /* One that is running goes on from zero. */
    void reset()
    {
        started = now();
        total = 0;
        laps = 0;
    }

    float getTime() const { return (float)(total + (is_running ? now() - started : 0)); }

    /* Over the times that it was stopped. */
    float getAverageTime() const { return laps ? (float)(total / laps) : 0; }

private:
    static double now()
    {
        timespec time;

        clock_gettime(CLOCK_MONOTONIC, &time);
        return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
    }

    double started = 0, total = 0;
    int laps = 0;
    bool is_running = false;
};

typedef StopWatchInterface StopWatchLinux;

inline bool sdkCreateTimer(StopWatchInterface **timer)
{
    *timer = new StopWatchInterface;
    return true;
}

inline bool sdkDeleteTimer(StopWatchInterface **timer)
{
    delete *timer;
    *timer = nullptr;
    return true;
}

inline bool sdkStartTimer(StopWatchInterface **timer)
{
    if (*timer)
        (*timer)->start();
    return true;
}

inline bool sdkStopTimer(StopWatchInterface **timer)
{
    if (*timer)
        (*timer)->stop();
    return true;
}

inline bool sdkResetTimer(StopWatchInterface **timer)
{
    if (*timer)
        (*timer)->reset();
    return true;
}

inline float sdkGetTimerValue(StopWatchInterface **timer)
{
    return *timer ? (*timer)->getTime() : 0;
}

inline float sdkGetAverageTimerValue(StopWatchInterface **timer)
{
    return *timer ? (*timer)->getAverageTime() : 0;
}

#endif
