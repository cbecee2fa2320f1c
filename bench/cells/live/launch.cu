std::cout << "host " << 1000 << std::endl;
auto start = std::chrono::steady_clock::now();
multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, a, c);
cudaMemcpy(product.data(), c, bytes, cudaMemcpyDeviceToHost);
std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
std::cout << "device " << product.back() - N << ": " << seconds.count() << " s\n";
