#pragma once

// A figure's units are the pixels of a 1600 × 900 window, with y down. Painters scale them.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "app/base/dim3.hpp"

namespace gridscope {

constexpr double real(Count count) { return static_cast<double>(count); }

struct Point {
  double x = 0;
  double y = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : y; }
  constexpr Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
  constexpr Point operator-(const Point& other) const { return {x - other.x, y - other.y}; }
  constexpr Point operator*(double factor) const { return {x * factor, y * factor}; }
  double length() const { return std::hypot(x, y); }
  bool operator==(const Point&) const = default;
};

constexpr double cross(const Point& a, const Point& b) { return a.x * b.y - a.y * b.x; }

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static constexpr Box around(const Point& centre, double width, double height) {
    return {centre.x - width / 2, centre.y - height / 2, centre.x + width / 2, centre.y + height / 2};
  }
  constexpr double width() const { return right - left; }
  constexpr double height() const { return bottom - top; }
  constexpr Point origin() const { return {left, top}; }
  constexpr Point size() const { return {width(), height()}; }
  constexpr Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  constexpr std::array<Point, 4> corners() const {
    return {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
  }
  constexpr bool empty() const { return right <= left || bottom <= top; }
  constexpr bool contains(const Point& at) const {
    return at.x >= left && at.x < right && at.y >= top && at.y < bottom;
  }
  constexpr Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  constexpr Box within(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  constexpr Box including(const Point& at) const {
    return {std::min(left, at.x), std::min(top, at.y), std::max(right, at.x), std::max(bottom, at.y)};
  }

  /// Each of these functions takes a strip off one side, and returns it.
  constexpr Box cut_top(double amount) {
    top += amount;
    return {left, top - amount, right, top};
  }
  constexpr Box cut_bottom(double amount) {
    bottom -= amount;
    return {left, bottom, right, bottom + amount};
  }
  constexpr Box cut_left(double amount) {
    left += amount;
    return {left - amount, top, left, bottom};
  }
  constexpr Box cut_right(double amount) {
    right -= amount;
    return {right, top, right + amount, bottom};
  }

  bool operator==(const Box&) const = default;
};

/// There must be at least one point.
constexpr Box bounds_of(std::span<const Point> points) {
  Box box = Box::around(points.front(), 0, 0);
  for (const Point& point : points) box = box.including(point);
  return box;
}

}  // namespace gridscope
