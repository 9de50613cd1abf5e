// The processes that share a run. Every member makes the same calls in the same order.
#pragma once

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/tally.hpp"
#include "engine/history.hpp"

namespace kerma {

// An error that every member of the team knows of, so that all can stop in good order and one can report it.
class TeamError : public std::runtime_error {
 public:
  TeamError(bool is_bad_input, const std::string& message)
      : std::runtime_error(message), is_bad_input_(is_bad_input) {}
  static TeamError from(const std::exception& error);

  bool is_bad_input() const { return is_bad_input_; }

 private:
  bool is_bad_input_;
};

class Team {
 public:
  struct Place {
    int rank = 0, ranks = 1;
    int rank_on_node = 0, ranks_on_node = 1;
  };

  virtual ~Team() = default;

  virtual Place place() const = 0;
  bool is_leader() const { return place().rank == 0; }

  // Every member's text, by rank.
  virtual std::vector<std::string> gather(const std::string& text) = 0;
  // The leader's value.
  virtual std::uint64_t broadcast(std::uint64_t value) = 0;
  // This member's part of a round, as the leader plans it for members that are alike.
  virtual std::vector<HistoryRange> share(HistoryLayout layout, Round round) = 0;
  // The sum of every member's tally.
  virtual Tally sum(const Tally& tally) = 0;
  // Adds every member's words into its own. The sums must fit.
  virtual void sum_words(std::vector<std::uint64_t>& words) = 0;

  // Whether it holds on any member.
  bool any(bool mine);

  // Runs a step, which must make no call on the team. If it throws on any member, all throw the same
  // TeamError.
  template <class Step>
  void together(Step&& step) {
    std::optional<TeamError> failure;
    try {
      step();
    } catch (const std::exception& error) {
      failure = TeamError::from(error);
    }
    agree(failure);
  }

  // The same for a step of the leader's alone.
  template <class Step>
  void on_leader(Step&& step) {
    together([&] {
      if (is_leader()) step();
    });
  }

 private:
  void agree(const std::optional<TeamError>& failure);
};

// A process that no launcher started.
class SoloTeam : public Team {
 public:
  Place place() const override { return {}; }
  std::vector<std::string> gather(const std::string& text) override { return {text}; }
  std::uint64_t broadcast(std::uint64_t value) override { return value; }
  std::vector<HistoryRange> share(HistoryLayout layout, Round round) override { return layout.ranges(round); }
  Tally sum(const Tally& tally) override { return tally; }
  void sum_words(std::vector<std::uint64_t>& /*words*/) override {}
};

}  // namespace kerma
