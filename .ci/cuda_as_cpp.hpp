// Declares the device built-ins that gpu/ uses, so that clang-tidy can read it as C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#define __launch_bounds__(...)
#undef __grid_constant__
#define __grid_constant__

void __syncthreads();
void __threadfence();
void __syncwarp(unsigned mask = 0xFFFFFFFFU);
int __popc(unsigned bits);
int __any_sync(unsigned mask, int predicate);
unsigned __ballot_sync(unsigned mask, int predicate);
template <class T>
T __shfl_sync(unsigned mask, T value, int lane);
template <class T>
T atomicAdd(T* address, T value);
template <class T>
T atomicExch(T* address, T value);
template <class T>
T atomicOr(T* address, T value);
template <class T>
cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value);
int min(int a, int b);
int max(int a, int b);
size_t __cvta_generic_to_shared(const void* pointer);
void* __cvta_shared_to_generic(size_t address);
