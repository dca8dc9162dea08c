// Textures and surfaces. They are declared so that files build; to use one is unsupported.
#pragma once

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

/// The references of CUDA 11 and before.
template <class T, int Dimensions = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {};
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

#define __CLPROVE_FETCH(name)                                                  \
  template <class T, int Dimensions, cudaTextureReadMode Mode, class... Place> \
  __CLPROVE_DEVICE T name(const texture<T, Dimensions, Mode>&, Place...) {     \
    __CLPROVE_UNSUPPORTED("the texture function '" #name "'");                 \
    return T();                                                                \
  }                                                                            \
  template <class T, class... Place>                                           \
  __CLPROVE_DEVICE T name(unsigned long long, Place...) {                      \
    __CLPROVE_UNSUPPORTED("the texture or surface function '" #name "'");      \
    return T();                                                                \
  }                                                                            \
  template <class T, class... Place>                                           \
  __CLPROVE_DEVICE void name(T*, unsigned long long object, Place...) {        \
    name<T>(object);                                                           \
  }
#define __CLPROVE_SURFACE(shape)                                               \
  __CLPROVE_FETCH(surf##shape##read)                                           \
  template <class T, class... Place>                                           \
  __CLPROVE_DEVICE void surf##shape##write(T, cudaSurfaceObject_t, Place...) { \
    __CLPROVE_UNSUPPORTED("the surface function 'surf" #shape "write'");       \
  }
#define __CLPROVE_SHAPE(shape)      \
  __CLPROVE_FETCH(tex##shape)       \
  __CLPROVE_FETCH(tex##shape##Lod)  \
  __CLPROVE_FETCH(tex##shape##Grad) \
  __CLPROVE_SURFACE(shape)
__CLPROVE_SHAPE(1D)
__CLPROVE_SHAPE(2D)
__CLPROVE_SHAPE(3D)
__CLPROVE_SHAPE(1DLayered)
__CLPROVE_SHAPE(2DLayered)
__CLPROVE_SHAPE(Cubemap)
__CLPROVE_SHAPE(CubemapLayered)
__CLPROVE_FETCH(tex1Dfetch)
__CLPROVE_FETCH(tex2Dgather)
#undef __CLPROVE_SHAPE
#undef __CLPROVE_SURFACE
#undef __CLPROVE_FETCH
