// Planar poses. Metres and radians throughout; yaw is counter-clockwise from +x.
#pragma once

#include <Eigen/Core>
#include <cmath>

namespace daslam {

inline constexpr double kPi = 3.14159265358979323846;

using Point = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;  // x, y, yaw
using Matrix3 = Eigen::Matrix3d;  // a covariance or an information matrix over x, y, yaw

inline double wrap_angle(double angle) { return angle - 2 * kPi * std::rint(angle / (2 * kPi)); }

template <typename T>
constexpr T square(T value) {
  return value * value;
}

struct Pose {
  double x = 0, y = 0, yaw = 0;

  Point position() const { return {x, y}; }
  Eigen::Matrix2d rotation() const {
    const double c = std::cos(yaw), s = std::sin(yaw);
    return (Eigen::Matrix2d() << c, -s, s, c).finished();
  }
  // Carries a point or a pose from this pose's frame into its parent's.
  Point operator*(const Point& local) const { return position() + rotation() * local; }
  Pose operator*(const Pose& local) const {
    const Point at = *this * local.position();
    return {at.x(), at.y(), wrap_angle(yaw + local.yaw)};
  }
  // `other` in this pose's frame.
  Pose to(const Pose& other) const {
    const Point at = rotation().transpose() * (other.position() - position());
    return {at.x(), at.y(), wrap_angle(other.yaw - yaw)};
  }
  Pose inverse() const { return to({}); }

  // Componentwise, for small steps and errors.
  Pose operator+(const Vector3& step) const {
    return {x + step.x(), y + step.y(), wrap_angle(yaw + step.z())};
  }
  Vector3 operator-(const Pose& other) const {
    return {x - other.x, y - other.y, wrap_angle(yaw - other.yaw)};
  }
};

// A covariance given in a frame that is turned by `yaw`, in that frame's parent.
inline Matrix3 rotated(const Matrix3& covariance, double yaw) {
  Matrix3 turn = Matrix3::Identity();
  turn.topLeftCorner<2, 2>() = Pose{0, 0, yaw}.rotation();
  return turn * covariance * turn.transpose();
}

// The covariance of a pose that is rigidly attached, `lever` away, to one with `covariance`.
inline Matrix3 carried(const Matrix3& covariance, const Point& lever) {
  Matrix3 jacobian = Matrix3::Identity();
  jacobian(0, 2) = -lever.y();
  jacobian(1, 2) = lever.x();
  return jacobian * covariance * jacobian.transpose();
}

struct Velocity {
  double linear = 0;   // m/s, forward
  double angular = 0;  // rad/s
};

}  // namespace daslam
