// The report says: cufftPlan1d returned CUFFT_INVALID_SIZE
#include <cstdio>
#include <cufft.h>
int main() {
    cufftHandle plan;
    cufftPlan1d(&plan, 0, CUFFT_C2C, 1); // BUG
}
