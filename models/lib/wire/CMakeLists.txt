obusim_library(wire
    API certificate.h credentials.h message_writer.h position.h secured_message.h
    PUBLIC obusim_crypto
    PRIVATE ZLIB::ZLIB)
