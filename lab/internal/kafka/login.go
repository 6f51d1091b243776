package kafka

import (
	"context"
	"errors"
	"fmt"
	"strings"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/saslauthenticate"
	"github.com/segmentio/kafka-go/protocol/saslhandshake"
	"github.com/xdg-go/scram"
)

const (
	plain      = "PLAIN"
	scram256   = "SCRAM-SHA-256"
	scram512   = "SCRAM-SHA-512"
	kerberosV5 = "GSSAPI"
)

// exchange sends the broker one SASL token and returns its answer.
type exchange func(token []byte) ([]byte, error)

func (d *dialer) logIn(ctx context.Context, conn *connection, host string) error {
	if d.config.Mechanism == "" {
		return nil
	}
	if err := conn.chooseMechanism(d.config.Mechanism); err != nil {
		return err
	}
	switch d.config.Mechanism {
	case kerberosV5:
		return d.tickets.logIn(ctx, host, conn.exchange)
	case plain:
		_, err := conn.exchange([]byte("\x00" + d.config.User + "\x00" + d.config.Password))
		return err
	default:
		return logInWithSCRAM(d.config, conn.exchange)
	}
}

func (conn *connection) chooseMechanism(mechanism string) error {
	response, err := roundTrip[*saslhandshake.Response](conn, &saslhandshake.Request{Mechanism: mechanism})
	if err != nil || response.ErrorCode == 0 {
		return err
	}
	offered := fmt.Sprintf("the broker offers [%s], not %s", strings.Join(response.Mechanisms, ", "), mechanism)
	return fmt.Errorf("%w: %w", ErrLoginRefused, brokerError(response.ErrorCode, offered))
}

func (conn *connection) exchange(token []byte) ([]byte, error) {
	response, err := roundTrip[*saslauthenticate.Response](conn, &saslauthenticate.Request{AuthBytes: token})
	if err != nil {
		return nil, err
	}
	err = brokerError(response.ErrorCode, response.ErrorMessage)
	if errors.Is(err, kafkago.SASLAuthenticationFailed) {
		err = fmt.Errorf("%w: %w", ErrLoginRefused, err)
	}
	return response.AuthBytes, err
}

func logInWithSCRAM(config Config, send exchange) error {
	hash, _ := scramHash(config.Mechanism)
	// Kafka hashes a password as it is, without the SASLprep that the RFC asks for.
	client, err := hash.NewClientUnprepped(config.User, config.Password, "")
	if err != nil {
		return err
	}
	conversation := client.NewConversation()
	var challenge []byte
	for {
		token, err := conversation.Step(string(challenge))
		if err != nil || conversation.Done() {
			return err
		}
		challenge, err = send([]byte(token))
		if err != nil {
			return err
		}
	}
}

// scramHash returns a mechanism's hash, and its number in Kafka's protocol.
func scramHash(mechanism string) (hash scram.HashGeneratorFcn, code int8) {
	if mechanism == scram512 {
		return scram.SHA512, 2
	}
	return scram.SHA256, 1
}
