#pragma once

/// Which of two twin kernels a model launches.
enum class Language { OpenCl, Cuda };
