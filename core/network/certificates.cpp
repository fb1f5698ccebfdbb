#include "core/network/certificates.h"

#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <memory>
#include <system_error>

#include "core/files/input_error.h"
#include "core/files/text_file.h"
#include "core/network/keys.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

template <auto Free>
struct Freeing {
  void operator()(auto* handle) const { Free(handle); }
};
using Key = std::unique_ptr<EVP_PKEY, Freeing<EVP_PKEY_free>>;
using Certificate = std::unique_ptr<X509, Freeing<X509_free>>;
using Buffer = std::unique_ptr<BIO, Freeing<BIO_free>>;

struct Identity {
  Key key;
  Certificate certificate, authority;
};

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL could not make a certificate");
}

template <class Write>
std::string pem_by(Write write) {
  const Buffer buffer(BIO_new(BIO_s_mem()));
  require(buffer && write(buffer.get()) == 1);
  std::string text(BIO_ctrl_pending(buffer.get()), '\0');
  require(BIO_read(buffer.get(), text.data(), static_cast<int>(text.size())) > 0);
  return text;
}

std::string pem_of(const Certificate& certificate) {
  return pem_by([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
}

std::string pem_of(const Key& key) {
  return pem_by([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

Identity read_identity(const fs::path& file) {
  const std::string text = read_text_file(file, 1 << 20);
  const auto opened = [&] { return Buffer(BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))); };
  const auto no_password = [](char*, int, int, void*) { return -1; };  // else it would ask the terminal
  Identity identity;
  identity.key.reset(PEM_read_bio_PrivateKey(opened().get(), nullptr, no_password, nullptr));
  const Buffer certificates = opened();
  identity.certificate.reset(PEM_read_bio_X509(certificates.get(), nullptr, no_password, nullptr));
  identity.authority.reset(PEM_read_bio_X509(certificates.get(), nullptr, no_password, nullptr));
  if (!identity.key || !identity.authority ||
      X509_check_private_key(identity.certificate.get(), identity.key.get()) != 1) {
    throw InputError(Place{file},
                     "should hold a key with no password, its certificate and then the authority's, as "
                     "`voxwatch certificates` writes them");
  }
  for (const Certificate* one : {&identity.certificate, &identity.authority}) {
    if (X509_cmp_current_time(X509_get0_notAfter(one->get())) < 0)
      throw InputError(Place{file}, "has expired; make new ones with `voxwatch certificates`");
    if (X509_cmp_current_time(X509_get0_notBefore(one->get())) > 0)
      throw InputError(Place{file}, "is not valid yet; check this machine's date");
  }
  return identity;
}

void extend(X509* certificate, X509* issuer, int kind, const char* value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const std::unique_ptr<X509_EXTENSION, Freeing<X509_EXTENSION_free>> extension(
      X509V3_EXT_conf_nid(nullptr, &context, kind, value));
  require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

// Only the engine's may stand at the listening end, so a node's cannot pose as the engine, whatever address
// that has. With no authority, it makes one.
Identity issue(const std::string& name, const Identity* authority, int days) {
  constexpr long kDayS = 86'400;
  Identity made{Key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")), Certificate(X509_new())};
  X509* certificate = made.certificate.get();
  require(made.key && made.certificate);
  X509* issuer = authority != nullptr ? authority->certificate.get() : certificate;
  std::uint64_t serial = 0;
  require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1U) == 1 &&
          X509_set_version(certificate, X509_VERSION_3) == 1 &&
          X509_gmtime_adj(X509_getm_notBefore(certificate), -kDayS) != nullptr &&  // for clocks that are slow
          X509_gmtime_adj(X509_getm_notAfter(certificate), kDayS * days) != nullptr &&
          X509_set_pubkey(certificate, made.key.get()) == 1 &&
          X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, V_ASN1_UTF8STRING,
                                     reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
          X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1);
  extend(certificate, issuer, NID_subject_key_identifier, "hash");
  if (authority == nullptr) {
    extend(certificate, issuer, NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
    extend(certificate, issuer, NID_key_usage, "critical,keyCertSign");
  } else {
    extend(certificate, issuer, NID_authority_key_identifier, "keyid");
    extend(certificate, issuer, NID_basic_constraints, "critical,CA:FALSE");
    extend(certificate, issuer, NID_key_usage, "critical,digitalSignature");
    extend(certificate, issuer, NID_ext_key_usage, name == kEngineName ? "serverAuth" : "clientAuth");
  }
  require(X509_sign(certificate, (authority != nullptr ? authority->key : made.key).get(), EVP_sha256()) > 0);
  made.authority.reset(X509_dup(issuer));
  return made;
}

void write_privately(const fs::path& file, const Identity& identity) {
  const std::string text = pem_of(identity.key) + pem_of(identity.certificate) + pem_of(identity.authority);
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool whole = descriptor >= 0 && ::write(descriptor, text.data(), text.size()) == std::ssize(text) &&
                     ::fsync(descriptor) == 0;
  const std::error_code error(errno, std::generic_category());
  if (descriptor >= 0) ::close(descriptor);
  if (whole) return;
  if (descriptor >= 0) ::unlink(file.c_str());
  throw InputError(Place{file}, "cannot be written: " + error.message());
}

}  // namespace

std::string certificate_name_of_node(std::string_view node) {
  const std::string key = key_from_node(node);
  return "node-" + key.substr(key.rfind('/') + 1);
}

Credentials read_credentials(const fs::path& file) {
  const Identity identity = read_identity(file);
  std::string name(1024, '\0');
  name.resize(std::max(X509_NAME_get_text_by_NID(X509_get_subject_name(identity.certificate.get()),
                                                 NID_commonName, name.data(), static_cast<int>(name.size())),
                       0));
  return {name, pem_of(identity.key), pem_of(identity.certificate), pem_of(identity.authority)};
}

std::vector<fs::path> make_certificates(const fs::path& folder, const std::vector<std::string>& nodes,
                                        int days) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(Place{folder}, "cannot be made: " + error.message());
  const auto file_of = [&](std::string_view name) { return folder / (std::string(name) + ".pem"); };
  std::vector<std::string> names{std::string(kEngineName), std::string(kOperatorName),
                                 std::string(kWatcherName)};
  for (const std::string& node : nodes) names.push_back(certificate_name_of_node(node));

  std::vector<fs::path> written;
  if (!exists(file_of(kAuthorityName))) {
    for (const std::string& name : names) {
      if (!exists(file_of(name))) continue;
      throw InputError(Place{file_of(name)},
                       "would not go with new certificates; put authority.pem back, or use an empty folder");
    }
    write_privately(written.emplace_back(file_of(kAuthorityName)),
                    issue(std::string(kAuthorityName), nullptr, days));
  }
  const Identity authority = read_identity(file_of(kAuthorityName));
  for (const std::string& name : names) {
    if (!exists(file_of(name)))
      write_privately(written.emplace_back(file_of(name)), issue(name, &authority, days));
  }
  return written;
}

}  // namespace voxwatch
