#include "teacher/teacher.hpp"

namespace daslam {
namespace {

// Metres per square metre left unseen; and on top of that, past the share that may be left.
constexpr double kPrice = 0.4, kExcessPrice = 6;
constexpr int kFirstMovesPerPost = 200, kMoves = 1200;
constexpr double kFirstTemperature = 1.5, kLaterTemperature = 0.15, kLastTemperature = 0.02;  // m
constexpr int kLongestStretch = 15;  // stops
constexpr int kNone = -1;

}  // namespace

Teacher::Teacher(std::shared_ptr<const Atlas> atlas, std::uint64_t seed)
    : atlas_(std::move(atlas)), random_(seed) {}

void Teacher::follow(const Coverage& coverage, const Point& robot, double share_left) {
  require(&coverage.arena() == &atlas_->arena(), "the teacher's atlas is of another arena");
  require(share_left >= 0 && share_left <= 1, "a share must be 0 to 1");
  share_left_ = share_left;
  const BitGrid& unseen = coverage.unseen();
  const bool is_first = tiles_.empty();
  tiles_.resize(static_cast<std::size_t>(unseen.box().columns()) * unseen.box().rows());
  missed_ = 0;
  unseen.box().for_each([&](Cell tile) {
    TileState& state = tiles_[unseen.box().index(tile)];
    if (state.unseen || is_first)
      state.unseen = static_cast<std::int16_t>(count_bits(unseen.tile(tile)));
    if (!state.watchers) missed_ += state.unseen;
  });
  if (Atlas::Entries entries = atlas_->entries(robot); !entries.empty())
    robot_ = std::move(entries);
  if (atlas_->posts() == 0) return;
  if (is_first) anneal(kFirstMovesPerPost * atlas_->posts(), kFirstTemperature);
  find_openings();
  if (stops()) begin_with(best_opening(robot_));
  anneal(kMoves, kLaterTemperature);
  find_openings();
}

double Teacher::length_from(const Point& place) const {
  const Atlas::Entries entries = atlas_->entries(place);
  if (entries.empty() || tour_.empty()) return length();
  const Opening& best = best_opening(entries);
  return atlas_->distance(entries, tour_[best.first]) + best.length;
}

// Stop -1 is the robot, and the way to or from a stop past the last is free.
double Teacher::to_post(int stop, int post) const {
  if (stop >= stops()) return 0;
  return stop < 0 ? atlas_->distance(robot_, post) : atlas_->distance(post, tour_[stop]);
}

double Teacher::hop(int from_stop, int to_stop) const {
  return to_stop >= stops() ? 0 : to_post(from_stop, tour_[to_stop]);
}

double Teacher::length() const {
  double sum = 0;
  for (int stop = 0; stop < stops(); ++stop) sum += hop(stop - 1, stop);
  return sum;
}

double Teacher::price_of(int missed_cells) const {
  const Arena& arena = atlas_->arena();
  const double area = missed_cells * arena.world().frame().cell_area();
  return kPrice * area + kExcessPrice * std::max(area - share_left_ * arena.observable_area(), 0.0);
}

void Teacher::count(int post, int sign) {
  if (post == kNone) return;
  int change = 0;
  for (const int index : atlas_->sight(post)) {
    TileState& tile = tiles_[index];
    change += tile.watchers == (sign < 0) ? tile.unseen : 0;
    tile.watchers = static_cast<std::int16_t>(tile.watchers + sign);
  }
  missed_ -= sign * change;
}

void Teacher::anneal(int moves, double first_temperature) {
  const double cooling = std::pow(kLastTemperature / first_temperature, 1.0 / moves);
  const auto near = [&](int post) {
    const std::vector<int>& posts = atlas_->posts_near(post);
    return posts[draw(static_cast<int>(posts.size()))];
  };
  for (temperature_ = first_temperature; moves > 0; --moves, temperature_ *= cooling) {
    const int kind = draw(20);
    if (tour_.empty() || kind == 0) {
      try_adding(draw(atlas_->posts()));
    } else if (const int stop = draw_stop(); kind == 1) {
      try_adding(near(near(tour_[stop])));
    } else if (kind < 8) {
      try_replacing(stop, kind == 2 ? kNone : near(tour_[stop]));
    } else {
      try_reordering();
    }
  }
}

void Teacher::try_replacing(int stop, int post) {
  const int old = tour_[stop], missed = missed_;
  const double way =
      post == kNone ? hop(stop - 1, stop + 1) : to_post(stop - 1, post) + to_post(stop + 1, post);
  count(old, -1), count(post, 1);
  if (!accepts(way - hop(stop - 1, stop) - hop(stop, stop + 1) + price_of(missed_) -
               price_of(missed))) {
    count(post, -1), count(old, 1);
  } else if (post == kNone) {
    tour_.erase(tour_.begin() + stop);
  } else {
    tour_[stop] = post;
  }
}

void Teacher::try_adding(int post) {
  const int missed = missed_;
  count(post, 1);
  int best = 0;
  double least = 1e9;
  for (int stop = 0; stop <= stops() && missed_ < missed; ++stop)
    if (const double detour = to_post(stop - 1, post) + to_post(stop, post) - hop(stop - 1, stop);
        detour < least)
      least = detour, best = stop;
  if (accepts(least + price_of(missed_) - price_of(missed))) {
    tour_.insert(tour_.begin() + best, post);
  } else {
    count(post, -1);
  }
}

// Turns a stretch round, or swaps two that follow each other.
void Teacher::try_reordering() {
  int cuts[] = {draw_stop(), draw(stops() + 1), draw(stops() + 1)};
  const auto at = [&](int stop) { return tour_.begin() + stop; };
  if (draw(2)) {
    const auto [a, b] = std::minmax(cuts[0], cuts[1]);
    if (a + 1 < b && accepts(hop(a - 1, b - 1) + hop(a, b) - hop(a - 1, a) - hop(b - 1, b)))
      std::reverse(at(a), at(b));
    return;
  }
  cuts[2] = std::clamp(cuts[1] + draw(9) - 4, 0, stops());
  std::sort(std::begin(cuts), std::end(cuts));
  const auto [a, b, c] = cuts;
  if (a < b && b < c &&
      accepts(hop(a - 1, b) + hop(c - 1, a) + hop(b - 1, c) - hop(a - 1, a) - hop(b - 1, b) -
              hop(c - 1, c)))
    std::rotate(at(a), at(b), at(c));
}

void Teacher::find_openings() {
  openings_.assign(tour_.size(), {});
  const double whole = length() - hop(-1, 0);
  const auto offer = [&](int first, int last) {
    const auto [a, b] = std::minmax(first, last);
    const double cut = whole - (a ? hop(a - 1, a) : 0) - hop(b, b + 1);
    for (const bool turns : {false, true}) {
      const double joins =
          a == 0 ? hop(last, b + 1) : hop(last, turns ? a - 1 : 0) + hop(turns ? 0 : a - 1, b + 1);
      if (cut + joins < openings_[first].length)
        openings_[first] = {first, last, turns, cut + joins};
    }
  };
  for (int first = 0; first < stops(); ++first) {
    for (int last = std::max(first - kLongestStretch, 0);
         last < std::min(first + kLongestStretch, stops()); ++last)
      offer(first, last);
    offer(first, 0), offer(first, stops() - 1);
  }
}

const Teacher::Opening& Teacher::best_opening(const Atlas::Entries& from) const {
  const Opening* best = &openings_.front();
  double least = 1e9;
  for (const Opening& each : openings_)
    if (each.length < least)
      if (const double length = atlas_->distance(from, tour_[each.first]) + each.length;
          length < least)
        least = length, best = &each;
  return *best;
}

void Teacher::begin_with(Opening opening) {
  const auto front = tour_.begin();
  const auto [a, b] = std::minmax(opening.first, opening.last);
  if (opening.last < opening.first) std::reverse(front + a, front + b + 1);
  if (opening.turns_rest) std::reverse(front, front + a);
  std::rotate(front, front + a, front + b + 1);
}

}  // namespace daslam
