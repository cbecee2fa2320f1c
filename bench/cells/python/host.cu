void solve(const float *a, float *b, int n) {
    add<<<(n + 255) / 256, 256>>>(a, b, n);
}
