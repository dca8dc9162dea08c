#include <algorithm>

#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using term::kBool;
using term::kF32;
using term::kI32;
using term::kI64;
using term::Rounding;

constexpr unsigned kPixelBytes = 16;

// The bits of a sampler, as Clang's header defines them.
constexpr unsigned kNormalized = 1;
constexpr unsigned kAddressing = 0xe;
constexpr unsigned kAddressNone = 0;
constexpr unsigned kAddressClamp = 4;
constexpr unsigned kAddressRepeat = 6;
constexpr unsigned kAddressMirror = 8;
constexpr unsigned kLinear = 0x20;

/// The image that is the first argument of a call.
class Image {
 public:
  Image(Code& code, const Use& use) : code_(code), registers_(use.arguments[0]) {
    const std::string_view type = use.parameters[0].typeName;
    dimensions = type.at(std::string_view("ocl_image").size()) - '0';
    isArray = type.find("_array") != std::string_view::npos;
    code.assumption("images have four channels of 32 bits, of the type that they are read as");
    if (type.ends_with("_rw"))
      code.assumption("a work-item sees its own writes to a read_write image with no image fence");
  }

  /// In pixels; after the last dimension, the number of layers.
  [[nodiscard]] Reg size(unsigned dimension) const { return registers_.at(1 + dimension); }

  [[nodiscard]] Reg clampToEdge(Reg position, unsigned dimension) const {
    return code_.apply(Op::SMin, code_.applyConstant(Op::SMax, position, 0),
                       code_.applyConstant(Op::Sub, size(dimension), 1));
  }

  /// A position outside the image gets an address past its end, even if only by its column.
  [[nodiscard]] Pointer pixel(const Lanes& position) const {
    Reg index = code_.constant(kI64, 0);
    Reg count = code_.constant(kI64, 1);
    Reg inside = code_.constant(kBool, 1);
    for (unsigned i = 0; i < dimensions + (isArray ? 1 : 0); ++i) {
      const Reg steps = code_.apply(Op::Mul, code_.resize(position.at(i), kI64, true), count);
      index = code_.apply(Op::Add, index, steps);
      count = code_.apply(Op::Mul, count, code_.resize(size(i), kI64));
      inside = code_.both(inside, code_.test(Op::Ult, position[i], size(i)));
    }
    return code_.advance({registers_[0], code_.constant(kI64, 0)}, code_.ite(inside, index, count),
                         kPixelBytes);
  }

  unsigned dimensions = 0;
  bool isArray = false;

 private:
  Code& code_;
  const Lanes& registers_;
};

/// One read_image call. Follows the specification's chapter on addressing and filtering.
class Reader {
 public:
  Reader(Code& code, const Use& use)
      : code_(code),
        image_(code, use),
        coordinates_(use.arguments.back()),
        sampler_(use.arguments.size() == 3 ? use.scalar(1) : code.constant(kI32, kAddressNone)),
        channel_(use.resultType.isFloat() ? kF32 : kI32),
        channels_(use.resultLanes) {}

  Lanes read() {
    const Reg isNormalized = hasBit(kNormalized);
    const Reg isLinear = hasBit(kLinear);
    const Reg wraps = code_.either(addresses(kAddressRepeat), addresses(kAddressMirror));
    const Reg isInexact = code_.either(isNormalized, isLinear);
    if (!code_.type(coordinates_.at(0)).isFloat()) {
      Lanes color = fetch(coordinates_, addresses(kAddressNone));
      return blurredIf(code_.either(isInexact, wraps), color, false);
    }
    Lanes color(channels_);
    for (Reg& value : color) value = code_.variable(code_.constant(channel_, 0));
    const auto take = [&](const Lanes& values) {
      for (unsigned i = 0; i < channels_; ++i) code_.assign(color[i], values[i]);
    };
    const Reg blends = channel_.isFloat() ? isLinear : code_.constant(kBool, 0);
    code_.when(blends, [&] { take(blend()); });
    code_.when(code_.negate(blends), [&] { take(nearest()); });
    const Reg isMisused = code_.either(code_.both(wraps, code_.negate(isNormalized)),
                                       code_.both(isLinear, code_.negate(blends)));
    return blurredIf(isMisused, blurredIf(isInexact, color, channel_.isFloat()), false);
  }

 private:
  Reg hasBit(unsigned bit) { return code_.isNonZero(code_.applyConstant(Op::And, sampler_, bit)); }

  Reg addresses(unsigned mode) {
    return code_.testConstant(Op::Eq, code_.applyConstant(Op::And, sampler_, kAddressing), mode);
  }

  /// Where the condition holds a device may return anything; over the reals too, unless the color
  /// `isIdeal`. The fresh operand stands for the rest of the image.
  Lanes blurredIf(Reg condition, const Lanes& color, bool isIdeal) {
    Lanes result = color;
    for (Reg& value : result) value = code_.variable(value);
    code_.when(condition, [&] {
      for (const Reg value : result) {
        const Lanes rest{code_.arbitrary(kI32)};
        code_.assign(value,
                     isIdeal ? code_.imprecise(value, rest) : code_.unspecified(value, rest));
      }
    });
    return result;
  }

  Reg toInteger(Reg a, Rounding rounding) {
    return code_.compute(Op::FToSSat, kI32, {code_.round(a, rounding)});
  }

  /// A float coordinate in pixels, after any repetition.
  Reg inPixels(unsigned dimension) {
    const Reg s = coordinates_.at(dimension);
    const Reg repeated = code_.apply(Op::FSub, s, code_.round(s, Rounding::Down));
    const Reg periods =
        code_.round(code_.apply(Op::FMul, s, code_.floatLike(s, 0.5)), Rounding::NearestEven);
    const Reg mirrored =
        code_.apply(Op::FAbs, code_.apply(Op::FSub, s, code_.apply(Op::FAdd, periods, periods)));
    const Reg folded = code_.ite(addresses(kAddressRepeat), repeated,
                                 code_.ite(addresses(kAddressMirror), mirrored, s));
    const Reg size = code_.compute(Op::SToF, kF32, {image_.size(dimension)});
    return code_.ite(hasBit(kNormalized), code_.apply(Op::FMul, folded, size), s);
  }

  Lanes withLayer(Lanes position) {
    if (image_.isArray)
      position.push_back(toInteger(coordinates_.at(image_.dimensions), Rounding::NearestEven));
    return position;
  }

  Lanes nearest() {
    Lanes position(image_.dimensions);
    for (unsigned i = 0; i < image_.dimensions; ++i)
      position[i] = toInteger(inPixels(i), Rounding::Down);
    return fetch(withLayer(position), addresses(kAddressNone));
  }

  Lanes blend() {
    Lanes low(image_.dimensions);
    Lanes share(image_.dimensions);
    Reg isInside = code_.constant(kBool, 1);
    for (unsigned i = 0; i < image_.dimensions; ++i) {
      const Reg u = inPixels(i);
      const Reg end = code_.compute(Op::SToF, kF32, {image_.size(i)});
      isInside = code_.both(isInside, code_.both(code_.test(Op::FLe, code_.floatLike(u, 0), u),
                                                 code_.test(Op::FLe, u, end)));
      const Reg centered = code_.apply(Op::FSub, u, code_.floatLike(u, 0.5));
      low[i] = toInteger(centered, Rounding::Down);
      share[i] = code_.apply(Op::FSub, centered, code_.round(centered, Rounding::Down));
    }
    const Reg one = code_.floatLike(share.at(0), 1);
    Lanes sum(channels_, code_.constant(kF32, 0));
    for (unsigned corner = 0; corner < 1U << image_.dimensions; ++corner) {
      Lanes position = low;
      Reg weight = one;
      for (unsigned i = 0; i < image_.dimensions; ++i) {
        const bool isHigh = (corner >> i & 1) != 0;
        if (isHigh) position[i] = code_.applyConstant(Op::Add, low[i], 1);
        weight =
            code_.apply(Op::FMul, weight, isHigh ? share[i] : code_.apply(Op::FSub, one, share[i]));
      }
      // At an edge the filter reaches past the image even for coordinates inside it.
      const Reg isUnaddressed = code_.both(addresses(kAddressNone), code_.negate(isInside));
      const Lanes color = fetch(withLayer(position), isUnaddressed);
      for (unsigned i = 0; i < channels_; ++i)
        sum[i] = code_.apply(Op::FAdd, sum[i], code_.apply(Op::FMul, weight, color[i]));
    }
    return sum;
  }

  /// The pixel that the addressing mode gives for a position, or the border color.
  Lanes fetch(Lanes position, Reg mustBeInside) {
    Reg inside = code_.constant(kBool, 1);
    for (unsigned i = 0; i < image_.dimensions; ++i) {
      const Reg at = position.at(i);
      const Reg size = image_.size(i);
      const Reg fits = code_.test(Op::Ult, at, size);
      inside = code_.both(inside, fits);
      const Reg opposite = code_.ite(code_.isNegative(at), size, code_.integerLike(at, 0));
      const Reg wrapped =
          code_.ite(code_.both(addresses(kAddressRepeat), code_.negate(fits)), opposite, at);
      position[i] = code_.ite(mustBeInside, at, image_.clampToEdge(wrapped, i));
    }
    if (image_.isArray)
      position.at(image_.dimensions) =
          image_.clampToEdge(position.at(image_.dimensions), image_.dimensions);
    const Reg isBorder = code_.both(addresses(kAddressClamp), code_.negate(inside));
    Lanes color = code_.loadLanes(image_.pixel(position), channel_, channels_, channel_.bytes());
    for (Reg& value : color) value = code_.ite(isBorder, code_.constant(channel_, 0), value);
    return color;
  }

  Code& code_;
  Image image_;
  const Lanes& coordinates_;
  Reg sampler_;
  Type channel_;
  unsigned channels_;
};

Lanes readImage(Code& code, const Use& use) {
  Lanes color = Reader(code, use).read();
  if (use.resultType.isFloat())
    for (Reg& value : color) value = code.convertFloat(value, use.resultType);
  return color;
}

Lanes writeImage(Code& code, const Use& use) {
  Lanes color = use.arguments[2];
  for (Reg& value : color)
    if (code.type(value).isFloat()) value = code.convertFloat(value, kF32);
  code.storeLanes(Image(code, use).pixel(use.arguments[1]), color, kF32.bytes());
  return {};
}

Lanes imageDimensions(Code& code, const Use& use) {
  const Image image(code, use);
  Lanes sizes(use.resultLanes, code.constant(kI32, 0));
  for (unsigned i = 0; i < std::min(image.dimensions, use.resultLanes); ++i)
    sizes[i] = image.size(i);
  return sizes;
}

}  // namespace

void addImageFunctions(Table& table) {
  for (const std::string channel : {"f", "h", "i", "ui"}) {
    table.add("read_image" + channel, "mi", readImage);
    table.add("read_image" + channel, "msn", readImage);
    table.add("write_image" + channel, "min", writeImage);
  }
  unsigned dimension = 0;
  for (const char* name : {"get_image_width", "get_image_height", "get_image_depth"})
    table.add(name, "m", [dimension = dimension++](Code& code, const Use& use) {
      return Lanes{Image(code, use).size(dimension)};
    });
  table.add("get_image_dim", "m", imageDimensions);
  table.add("get_image_array_size", "m", [](Code& code, const Use& use) {
    const Image image(code, use);
    return Lanes{code.resize(image.size(image.dimensions), use.resultType)};
  });
  table.add("__translate_sampler_initializer", "i",
            [](Code& /*code*/, const Use& use) { return use.arguments[0]; });
}

}  // namespace clprove::frontend::builtins
