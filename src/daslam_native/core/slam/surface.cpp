#include "slam/surface.hpp"

#include <algorithm>

namespace daslam {
namespace {

using Shape = SurfacePoint::Shape;

constexpr double kSpacing = 0.05;       // m
constexpr double kWindow = 0.25;        // m each way that a line is fitted over
constexpr double kSmoothWall = 0.011;   // m RMS about the line: no need to try another window
constexpr double kRoughestWall = 0.02;  // m RMS
constexpr double kWidestPost = 0.13;    // m

// Neighbouring hits, averaged.
struct Blob {
  Point position;  // in the lidar's frame
  int first_beam, last_beam;
};

// Running sums, so that any run of points is fitted in constant time.
struct Moments {
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
};

struct Line {
  Point normal = Point::Zero();
  double scatter = 1e9;  // m^2 about the line
  double normal_variance = 1;
};

std::vector<Blob> merge_hits(const Scan& scan) {
  std::vector<Blob> blobs;
  blobs.reserve(scan.lidar->beams);
  for (int beam = 0; beam < scan.lidar->beams; ++beam) {
    if (!scan.is_hit(beam)) continue;
    // Grouped by angle, not by distance between hits, which would sort them by their noise.
    const int first = beam;
    const double width = kSpacing / (scan.ranges[first] * scan.lidar->angle_increment);
    Point sum = scan.point_at(beam, scan.ranges[beam]);
    while (beam + 1 < scan.lidar->beams && beam + 1.5 - first < width && scan.is_hit(beam + 1) &&
           std::abs(scan.ranges[beam + 1] - scan.ranges[first]) < kSpacing) {
      ++beam;
      sum += scan.point_at(beam, scan.ranges[beam]);
    }
    blobs.push_back({sum / (beam + 1 - first), first, beam});
  }
  return blobs;
}

Line fit_line(const std::vector<Moments>& sums, int first, int last) {
  const int count = last - first + 1;
  if (count < 3) return {};
  const Moments &a = sums[first], &b = sums[last + 1];
  const double x = b.x - a.x, y = b.y - a.y, share = 1.0 / count;
  const double xx = b.xx - a.xx - x * x * share, yy = b.yy - a.yy - y * y * share;
  const double xy = b.xy - a.xy - x * y * share;
  const double half_gap = std::sqrt(square(xx - yy) / 4 + xy * xy);
  const double along = (xx + yy) / 2 + half_gap, across = (xx + yy) / 2 - half_gap;
  if (half_gap < 1e-3) return {};
  const Point normal = xx > yy ? Point(xy, across - xx) : Point(across - yy, xy);
  const double scatter = std::max(across, 0.0) / (count - 2);
  return {normal.normalized(), scatter, std::max(scatter, square(0.007)) / along};
}

// Fits the blobs `first` to `last` near `middle`, on one side only where it is by a corner.
Line fit_around(const std::vector<Blob>& blobs, const std::vector<Moments>& sums, int first,
                int middle, int last) {
  const auto extent = [&](int direction, int end) {
    int at = middle;
    while (at != end && (std::abs(at - middle) < 2 ||
                         (blobs[at + direction].position - blobs[middle].position).squaredNorm() <
                             square(kWindow)))
      at += direction;
    return at;
  };
  const int from = extent(-1, first), to = extent(1, last);
  Line best = fit_line(sums, from, to);
  if (best.scatter < square(kSmoothWall)) return best;
  for (const auto& [begin, end] : {std::pair{from, middle}, std::pair{middle, to}}) {
    if (end - begin < 3) continue;
    const Line side = fit_line(sums, begin, end);
    if (best.scatter > square(kRoughestWall) && side.scatter < best.scatter / 2) best = side;
  }
  return best;
}

bool is_post(const Scan& scan, const Blob& first, const Blob& last) {
  const auto stands_before = [&](int beam, int beside) {
    return beside >= 0 && beside < scan.lidar->beams &&
           scan.clear_range(beside) > scan.ranges[beam] + 0.15f;
  };
  // Far off, a single beam may just as well have clipped something wide.
  return (first.position - last.position).norm() < kWidestPost &&
         scan.ranges[first.first_beam] * scan.lidar->angle_increment < kWidestPost &&
         stands_before(first.first_beam, first.first_beam - 1) &&
         stands_before(last.last_beam, last.last_beam + 1);
}

}  // namespace

Surface extract_surface(const Scan& scan) {
  const std::vector<Blob> blobs = merge_hits(scan);
  const int count = static_cast<int>(blobs.size());
  std::vector<Moments> sums(count + 1);
  for (int i = 0; i < count; ++i) {
    const double x = blobs[i].position.x(), y = blobs[i].position.y();
    sums[i + 1] = {sums[i].x + x, sums[i].y + y, sums[i].xx + x * x, sums[i].xy + x * y,
                   sums[i].yy + y * y};
  }
  const auto continues = [&](int i) {
    // A wall seen at 12 degrees spaces its hits five times as widely as one seen square on.
    const double gap = 0.1 + 5 * scan.ranges[blobs[i].last_beam] * scan.lidar->angle_increment;
    return (blobs[i + 1].position - blobs[i].position).squaredNorm() < gap * gap;
  };

  Surface surface;
  surface.reserve(count);
  const Eigen::Matrix2d turn = scan.lidar->mount.rotation();
  const auto add = [&](const Point& position, const Point& normal, double variance, Shape shape) {
    surface.push_back({(scan.lidar->mount.position() + turn * position).cast<float>(),
                       (turn * normal).cast<float>(), static_cast<float>(variance), shape});
  };
  for (int first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && continues(last)) ++last;
    if (is_post(scan, blobs[first], blobs[last])) {
      const Point middle = (blobs[first].position + blobs[last].position) / 2;
      add(middle, -middle.normalized(), 0, Shape::kPost);
      continue;
    }
    for (int i = first; i <= last; ++i) {
      const Point& position = blobs[i].position;
      const Line line = fit_around(blobs, sums, first, i, last);
      if (line.scatter < square(kRoughestWall)) {
        add(position, line.normal.dot(position) < 0 ? line.normal : Point(-line.normal),
            line.normal_variance, Shape::kFlat);
      } else {
        add(position, -position.normalized(), 0, Shape::kRough);
      }
    }
  }
  return surface;
}

}  // namespace daslam
