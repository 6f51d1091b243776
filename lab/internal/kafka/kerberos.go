package kafka

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/krberror"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// Kerberos is what a GSSAPI login needs besides the user's name.
type Kerberos struct {
	Realm       string
	ServiceName string
	// KDC is a host:port that answers on TCP.
	KDC    string
	Keytab []byte
}

// tickets gets service tickets from the KDC, and keeps them until they expire.
type tickets struct {
	user        string
	serviceName string
	keys        *keytab.Keytab
	settings    *config.Config

	mutex  sync.Mutex
	byHost map[string]messages.ASRep
}

func newTickets(user string, kerberos *Kerberos) (*tickets, error) {
	if kerberos == nil {
		return nil, errors.New("GSSAPI needs Kerberos settings")
	}
	keys := keytab.New()
	if keys.Unmarshal(kerberos.Keytab) != nil {
		// The library's own message would print the keys.
		return nil, fmt.Errorf("the keytab of %s is damaged", user)
	}
	settings := config.New()
	settings.LibDefaults.DefaultRealm = kerberos.Realm
	settings.LibDefaults.UDPPreferenceLimit = 1
	settings.LibDefaults.DefaultTktEnctypeIDs = []int32{
		etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
	}
	kdc := strings.Replace(kerberos.KDC, "localhost:", "127.0.0.1:", 1)
	settings.Realms = []config.Realm{{Realm: kerberos.Realm, KDC: []string{kdc}}}
	return &tickets{
		user: strings.TrimSuffix(user, "@"+kerberos.Realm), serviceName: kerberos.ServiceName,
		keys: keys, settings: settings, byHost: map[string]messages.ASRep{},
	}, nil
}

// logIn runs the client's side of RFC 4752.
func (t *tickets) logIn(ctx context.Context, host string, send exchange) error {
	ticket, err := t.get(ctx, host)
	if err != nil {
		return err
	}
	key := ticket.DecryptedEncPart.Key
	request, err := spnego.NewKRB5TokenAPREQ(t.client(), ticket.Ticket, key, []int{gssapi.ContextFlagInteg}, nil)
	if err != nil {
		return err
	}
	offer, err := sendToken(send, &request)
	if err != nil {
		return err
	}
	if err := verifyOffer(offer, key); err != nil {
		return fmt.Errorf("the broker did not prove that it is %s/%s: %w", t.serviceName, host, err)
	}
	noSecurityLayer := []byte{1, 0, 0, 0}
	choice, err := gssapi.NewInitiatorWrapToken(noSecurityLayer, key)
	if err != nil {
		return err
	}
	_, err = sendToken(send, choice)
	return err
}

func sendToken(send exchange, token interface{ Marshal() ([]byte, error) }) ([]byte, error) {
	encoded, err := token.Marshal()
	if err != nil {
		return nil, err
	}
	return send(encoded)
}

func verifyOffer(encoded []byte, key types.EncryptionKey) error {
	var offer gssapi.WrapToken
	if err := offer.Unmarshal(encoded, true); err != nil {
		return err
	}
	_, err := offer.Verify(key, keyusage.GSSAPI_ACCEPTOR_SEAL)
	return err
}

func (t *tickets) get(ctx context.Context, host string) (messages.ASRep, error) {
	t.mutex.Lock()
	ticket := t.byHost[host]
	t.mutex.Unlock()
	if time.Until(ticket.DecryptedEncPart.EndTime) > requestTimeout {
		return ticket, nil
	}
	// The library takes no context, and waits for seconds on a KDC that is paused.
	var fresh messages.ASRep
	done := make(chan error, 1)
	go func() {
		var err error
		fresh, err = t.request(host)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ticket, context.Cause(ctx)
	case err := <-done:
		if err != nil {
			return ticket, t.describe(err)
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.byHost[host] = fresh
	return fresh, nil
}

// request asks for the service's ticket directly, as `kinit -S` does. With a
// keytab, a ticket-granting ticket would only add a round trip.
func (t *tickets) request(host string) (messages.ASRep, error) {
	realm := t.settings.LibDefaults.DefaultRealm
	user := types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, t.user)
	service := types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, t.serviceName+"/"+host)
	request, err := messages.NewASReq(realm, t.settings, user, service)
	if err != nil {
		return messages.ASRep{}, err
	}
	return t.client().ASExchange(realm, request, 0)
}

func (t *tickets) client() *client.Client {
	realm := t.settings.LibDefaults.DefaultRealm
	return client.NewWithKeytab(t.user, realm, t.keys, t.settings, client.DisablePAFXFAST(true))
}

func (t *tickets) describe(err error) error {
	if cause, ok := errors.AsType[krberror.Krberror](err); ok && cause.RootCause == krberror.NetworkingError {
		return fmt.Errorf("the KDC at %s does not answer", t.settings.Realms[0].KDC[0])
	}
	return fmt.Errorf("%w: the KDC gave %s no ticket: %w", ErrLoginRefused, t.user, err)
}

// forget drops the tickets, and tells whether there were any.
func (t *tickets) forget() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	had := len(t.byHost) > 0
	clear(t.byHost)
	return had
}
