#include "core/recording/database.h"

#include <sqlite3.h>

#include <cctype>
#include <format>
#include <system_error>
#include <utility>

namespace voxwatch {
namespace {

constexpr int kMostWaitMs = 20'000;

std::string uri_of(const std::filesystem::path& file, std::string_view options) {
  std::string uri = "file://";
  for (const unsigned char letter : std::filesystem::absolute(file).string()) {
    const bool plain = letter == '/' || (letter < 128 && std::isalnum(letter) != 0);
    uri += plain ? std::string(1, static_cast<char>(letter)) : std::format("%{:02X}", letter);
  }
  return std::format("{}?{}", uri, options);
}

}  // namespace

void CloseSqlite::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

void CloseSqlite::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Rows::Rows(Database& database, const char* sql)
    : database_(database), sql_(sql), statement_(std::move(database.prepared_[sql])) {
  if (statement_) return;
  sqlite3_stmt* statement = nullptr;
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql, -1, &statement, nullptr));
  statement_.reset(statement);
}

Rows::~Rows() {
  sqlite3_reset(statement_.get());
  sqlite3_clear_bindings(statement_.get());
  database_.prepared_[sql_] = std::move(statement_);
}

bool Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Rows::whole(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Rows::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::optional<double> Rows::real_if_any(int column) const {
  return is_null(column) ? std::nullopt : std::optional(real(column));
}

std::string_view Rows::bytes(int column) const {
  const auto* first = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (first == nullptr) return {};
  return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Rows::bind_whole(int index, std::int64_t value) {
  database_.check(sqlite3_bind_int64(statement_.get(), index, value));
}

void Rows::bind(int index, double value) {
  database_.check(sqlite3_bind_double(statement_.get(), index, value));
}

// A null pointer would bind NULL.
void Rows::bind(int index, std::string_view text) {
  database_.check(sqlite3_bind_text64(statement_.get(), index, text.empty() ? "" : text.data(), text.size(),
                                      SQLITE_TRANSIENT, SQLITE_UTF8));  // NOLINT(performance-no-int-to-ptr)
}

void Rows::bind(int index, Binary binary) {
  const std::string_view bytes = binary.bytes;
  database_.check(sqlite3_bind_blob64(statement_.get(), index, bytes.empty() ? "" : bytes.data(),
                                      bytes.size(), SQLITE_STATIC));
}

Database::Database(const std::filesystem::path& file, std::string_view options) : file_(file) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(uri_of(file, options).c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(status);
  check(sqlite3_busy_timeout(connection, kMostWaitMs));
  // A recording may come from anyone, and has neither of these.
  check(sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr));
  check(sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr));
}

void Database::script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

bool Database::has_table(std::string_view name) {
  return number("SELECT 1 FROM sqlite_schema WHERE type='table' AND name=?", name) != 0;
}

std::string Database::header() {
  sqlite3_file* file = nullptr;
  check(
      sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  std::string bytes(100, '\0');
  const int status = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
  if (status != SQLITE_IOERR_SHORT_READ) check(status);
  return bytes;
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  const int kind = status & 0xFF;
  // Our own statements are right, so a plain error means that a table is not as it was written.
  const bool damage = kind == SQLITE_CORRUPT || kind == SQLITE_NOTADB || kind == SQLITE_ERROR ||
                      kind == SQLITE_TOOBIG || status == SQLITE_IOERR_READ ||
                      status == SQLITE_IOERR_CORRUPTFS;
  std::string cause = kind == SQLITE_ERROR ? sqlite3_errmsg(connection_.get()) : sqlite3_errstr(status);
  const int system = sqlite3_system_errno(connection_.get());
  if ((kind == SQLITE_IOERR || kind == SQLITE_CANTOPEN) && system != 0)
    cause += std::format(" ({})", std::generic_category().message(system));
  throw DatabaseError(Place{file_}, damage ? "is damaged: " + cause : cause, damage);
}

// SQLite may have done so already.
void Database::roll_back() {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace voxwatch
