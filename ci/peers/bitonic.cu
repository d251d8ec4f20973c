// kernels/bitonic/bitonic.cl for slices of 512, in CUDA, so that compute-sanitizer can be timed on
// the same work as the native audit. It prints the time of one launch on the given number of pairs.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

constexpr unsigned SLICE = 512;

template <typename T> __device__ void exchange(T *array, unsigned a, unsigned b)
{
    T held = array[a];
    array[a] = array[b];
    array[b] = held;
}

__global__ void sort_slices(float *keys, float *values)
{
    __shared__ float shared_keys[SLICE], shared_values[SLICE];
    __shared__ int valid[SLICE];
    keys += size_t{blockIdx.x} * SLICE;
    values += size_t{blockIdx.x} * SLICE;

    for (unsigned i = threadIdx.x; i < SLICE; i += blockDim.x) {
        shared_keys[i] = keys[i];
        shared_values[i] = values[i];
        valid[i] = SLICE - i;
    }
    for (unsigned run = 2; run <= SLICE; run *= 2) {
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned low = 2 * threadIdx.x - threadIdx.x % gap;
            unsigned first = low & run ? low + gap : low;
            unsigned second = first ^ gap;
            __syncthreads();
            if (valid[second] && (!valid[first] || shared_keys[second] < shared_keys[first])) {
                exchange(shared_keys, first, second);
                exchange(shared_values, first, second);
                exchange(valid, first, second);
            }
        }
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < SLICE; i += blockDim.x) {
        keys[i] = shared_keys[i];
        values[i] = shared_values[i];
    }
}

int main(int argc, char **argv)
{
    const size_t count = argc > 1 ? std::stoul(argv[1]) : SLICE;
    std::vector<float> input(count);
    std::mt19937 random(1);
    float *keys = nullptr, *values = nullptr;

    std::generate(input.begin(), input.end(),
                  [&] { return std::generate_canonical<float, 24>(random); });
    cudaMalloc(&keys, count * sizeof(float));
    cudaMalloc(&values, count * sizeof(float));
    sort_slices<<<1, SLICE / 2>>>(keys, values); // loads the module
    cudaMemcpy(keys, input.data(), count * sizeof(float), cudaMemcpyHostToDevice);

    const auto start = std::chrono::steady_clock::now();
    sort_slices<<<count / SLICE, SLICE / 2>>>(keys, values);
    const cudaError_t error = cudaDeviceSynchronize();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;

    cudaMemcpy(input.data(), keys, count * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%.3f ms\n", took.count());
    return error != cudaSuccess || !std::is_sorted(input.end() - SLICE, input.end());
}
