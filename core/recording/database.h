// Owns a connection to SQLite, and checks every call. One thread at a time.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/codecs/bytes.h"
#include "core/files/input_error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace voxwatch {

// Names the file and the cause.
class DatabaseError : public InputError {
 public:
  DatabaseError(const Place& place, const std::string& cause, bool damage)
      : InputError(place, cause), damage_(damage) {}
  bool damage() const { return damage_; }

 private:
  bool damage_;
};

// Runs `read`, and says whether it met no damage. Other failures pass through.
template <class Read>
bool is_sound(const Read& read) {
  try {
    read();
    return true;
  } catch (const DamagedData&) {
    return false;
  } catch (const DatabaseError& error) {
    if (!error.damage()) throw;
    return false;
  }
}

// Binds as a BLOB. The bytes must outlive the statement's rows.
struct Binary {
  std::string_view bytes;
};

struct CloseSqlite {
  void operator()(sqlite3* connection) const;
  void operator()(sqlite3_stmt* statement) const;
};

using StatementHandle = std::unique_ptr<sqlite3_stmt, CloseSqlite>;

class Database;

// A statement that is running. What it gives holds until the next row.
class Rows {
 public:
  template <class... Values>
  Rows(Database& database, const char* sql, const Values&... values) : Rows(database, sql) {
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
  }
  Rows(Database& database, const char* sql);
  ~Rows();
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  bool next();
  bool is_null(int column) const;
  std::int64_t whole(int column) const;
  int small(int column) const { return static_cast<int>(whole(column)); }
  double real(int column) const;
  std::optional<double> real_if_any(int column) const;
  std::string_view bytes(int column) const;
  std::string text(int column) const { return std::string(bytes(column)); }

 private:
  template <class Value>
    requires std::integral<Value> || std::is_enum_v<Value>
  void bind(int index, Value value) {
    bind_whole(index, static_cast<std::int64_t>(value));
  }
  template <class Value>
  void bind(int index, const std::optional<Value>& value) {
    if (value) bind(index, *value);
  }
  void bind_whole(int index, std::int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view text);
  void bind(int index, Binary binary);

  Database& database_;
  const char* sql_;
  StatementHandle statement_;
};

class Database {
 public:
  // `options` are the parameters of an SQLite URI, such as "mode=ro".
  Database(const std::filesystem::path& file, std::string_view options);

  // A statement is prepared once for each address, so `sql` must be a literal.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    return Rows(*this, sql, values...);
  }
  template <class... Values>
  void run(const char* sql, const Values&... values) {
    for (Rows rows(*this, sql, values...); rows.next();) {
    }
  }
  // The first column of the first row; 0 where there is none.
  template <class... Values>
  std::int64_t number(const char* sql, const Values&... values) {
    Rows rows(*this, sql, values...);
    return rows.next() ? rows.whole(0) : 0;
  }
  void script(const std::string& sql);
  bool has_table(std::string_view name);

  // All that `work` writes, or nothing.
  template <class Work>
  void transaction(Work work) {
    run("BEGIN IMMEDIATE");
    try {
      work();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  // The file's first 100 bytes, read with no lock and no change. Opening the file a second time to read them
  // would drop the locks of all this process's connections.
  std::string header();

 private:
  friend class Rows;

  void check(int status) const;
  void roll_back();

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, CloseSqlite> connection_;
  std::map<const char*, StatementHandle> prepared_;
};

}  // namespace voxwatch
